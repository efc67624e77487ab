/* Succeeds if the provider's header compiles, and libfabric finds the provider. */
#include <rdma/fi_ext_weir.h>
#include <string.h>

int main(void) {
  struct fi_info* info = NULL;
  if (fi_getinfo(FI_VERSION(1, 17), NULL, NULL, 0, NULL, &info) != 0) return 1;
  return strcmp(info->fabric_attr->prov_name, "weir") != 0;
}
