/* Collectives in the switches through libfabric alone, with no MPI: weir run -n 16 build/bin/fi_collective
 *
 * The ranks estimate pi. Rank 0 broadcasts the number of intervals, each rank integrates its share of them,
 * and an allreduce adds the shares. Then the allreduce is timed. */
#include <math.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_collective.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECK(call) check(call, #call)

struct network {
  struct fid_fabric* fabric;
  struct fid_domain* domain;
  struct fid_av* addresses;
  struct fid_cq* completions;
  struct fid_eq* events;
  struct fid_ep* endpoint;
  struct fid_mc* group;
  uint32_t rank, ranks;
};

static void check(ssize_t result, const char* call) {
  if (result >= 0) return;
  fprintf(stderr, "%s: %s\n", call, fi_strerror((int)-result));
  exit(1);
}

static void open_endpoint(struct network* net) {
  struct fi_info *hints = fi_allocinfo(), *info = NULL;
  hints->caps = FI_COLLECTIVE;
  hints->ep_attr->type = FI_EP_RDM;
  hints->fabric_attr->prov_name = strdup("weir");
  CHECK(fi_getinfo(FI_VERSION(1, 17), NULL, NULL, 0, hints, &info));

  struct fi_av_attr table = {.type = FI_AV_TABLE};
  struct fi_cq_attr completions = {.wait_obj = FI_WAIT_UNSPEC};
  struct fi_eq_attr events = {.wait_obj = FI_WAIT_UNSPEC};
  CHECK(fi_fabric(info->fabric_attr, &net->fabric, NULL));
  CHECK(fi_domain(net->fabric, info, &net->domain, NULL));
  CHECK(fi_av_open(net->domain, &table, &net->addresses, NULL));
  CHECK(fi_cq_open(net->domain, &completions, &net->completions, NULL));
  CHECK(fi_eq_open(net->fabric, &events, &net->events, NULL));
  CHECK(fi_endpoint(net->domain, info, &net->endpoint, NULL));
  CHECK(fi_ep_bind(net->endpoint, &net->addresses->fid, 0));
  CHECK(fi_ep_bind(net->endpoint, &net->completions->fid, FI_TRANSMIT | FI_RECV));
  CHECK(fi_ep_bind(net->endpoint, &net->events->fid, 0));
  CHECK(fi_enable(net->endpoint));
  fi_freeinfo(info);
  fi_freeinfo(hints);
}

/* A first endpoint's name is its rank, and the address vector takes no name beyond the last. */
static void join_all_ranks(struct network* net) {
  size_t length = sizeof net->rank;
  CHECK(fi_getname(&net->endpoint->fid, &net->rank, &length));
  while (fi_av_insert(net->addresses, &net->ranks, 1, NULL, 0, NULL) == 1) ++net->ranks;

  struct fi_av_set_attr members = {.count = net->ranks, .end_addr = net->ranks - 1, .stride = 1};
  struct fid_av_set* set = NULL;
  fi_addr_t set_address = FI_ADDR_NOTAVAIL;
  CHECK(fi_av_set(net->addresses, &members, &set, NULL));
  CHECK(fi_av_set_addr(set, &set_address));
  CHECK(fi_join_collective(net->endpoint, set_address, set, 0, &net->group, NULL));

  uint32_t kind = 0;
  struct fi_eq_entry joined;
  CHECK(fi_eq_sread(net->events, &kind, &joined, sizeof joined, -1, 0));
  CHECK(fi_close(&set->fid));
}

static void await_completion(const struct network* net) {
  struct fi_cq_entry entry;
  ssize_t result = fi_cq_sread(net->completions, &entry, 1, NULL, -1);
  struct fi_cq_err_entry error = {0};
  if (result == -FI_EAVAIL && fi_cq_readerr(net->completions, &error, 0) == 1) result = -error.err;
  check(result, "a collective");
}

static double sum_of_all(const struct network* net, double own) {
  double sum = 0;
  CHECK(fi_allreduce(net->endpoint, &own, 1, NULL, &sum, NULL, fi_mc_addr(net->group), FI_DOUBLE, FI_SUM, 0,
                     NULL));
  await_completion(net);
  return sum;
}

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

int main(void) {
  struct network net = {0};
  open_endpoint(&net);
  join_all_ranks(&net);

  uint64_t intervals = net.rank == 0 ? 1000000 : 0;
  CHECK(fi_broadcast(net.endpoint, &intervals, 1, NULL, fi_mc_addr(net.group), 0, FI_UINT64,
                     net.rank == 0 ? FI_SEND : FI_RECV, NULL));
  await_completion(&net);

  double share = 0;
  for (uint64_t i = net.rank; i < intervals; i += net.ranks) {
    const double x = ((double)i + 0.5) / (double)intervals;
    share += 4 / (1 + x * x) / (double)intervals;
  }
  const double pi = sum_of_all(&net, share);

  const int repeats = 100;
  const double start = microseconds();
  for (int i = 0; i < repeats; ++i) sum_of_all(&net, share);
  const double each = (microseconds() - start) / repeats;
  if (net.rank == 0) printf("pi is %.10f; an allreduce on %u ranks takes %.2f us\n", pi, net.ranks, each);

  fid_t objects[] = {&net.group->fid,     &net.endpoint->fid, &net.events->fid, &net.completions->fid,
                     &net.addresses->fid, &net.domain->fid,   &net.fabric->fid};
  for (size_t i = 0; i < sizeof objects / sizeof objects[0]; ++i) CHECK(fi_close(objects[i]));
  return fabs(pi - 4 * atan(1)) < 1e-9 ? 0 : 1;
}
