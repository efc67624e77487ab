// Point-to-point calls, and the rest of what a rank can ask of MPI.
#include <unistd.h>

#include <array>

#include "tests/mpi/cases/cases.hpp"

namespace weir::test {
namespace {

using Bytes = std::vector<unsigned char>;

Bytes pattern(int length, int salt) {
  Bytes bytes(length);
  for (int i = 0; i < length; ++i) bytes[i] = (i * 131 + i / 251 + salt) & 0xff;
  return bytes;
}

Bytes spread(const Bytes& bytes, int stride) {
  Bytes wide(bytes.size() * stride + 8, 0xa5);
  for (std::size_t i = 0; i < bytes.size(); ++i) wide[i * stride] = bytes[i];
  return wide;
}

MPI_Datatype strided_bytes(int stride) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(MPI_BYTE, 0, stride, &type);
  MPI_Type_commit(&type);
  return type;
}

// To the next rank: expected or not, in a row or strided at either end, synchronous or not.
void pass_on(const World& world, int length, int variant) {
  const int next = (world.rank + 1) % world.size;
  const int previous = (world.rank + world.size - 1) % world.size;
  const std::array strides{1 + (variant & 1), 1 + (variant >> 1 & 1)};
  std::array types{strided_bytes(strides[0]), strided_bytes(strides[1])};
  const Bytes out = spread(pattern(length, world.rank), strides[0]);
  Bytes in = spread(Bytes(length), strides[1]);

  MPI_Request send = MPI_REQUEST_NULL;
  MPI_Status status;
  (variant % 3 == 0 ? MPI_Issend : MPI_Isend)(out.data(), length, types[0], next, 5, MPI_COMM_WORLD, &send);
  if (variant >= 4) {
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &message, &status);
    MPI_Mrecv(in.data(), length, types[1], &message, &status);
  } else {
    MPI_Recv(in.data(), length + 1, types[1], previous, 5, MPI_COMM_WORLD, &status);
  }
  MPI_Wait(&send, MPI_STATUS_IGNORE);
  int count = -1;
  MPI_Get_count(&status, MPI_BYTE, &count);
  require(
      count == length && status.MPI_SOURCE == previous && in == spread(pattern(length, previous), strides[1]),
      std::to_string(length) + " bytes, variant " + std::to_string(variant));
  for (MPI_Datatype& type : types) MPI_Type_free(&type);
}

// Around 8 KiB, with and without its header, a message turns long.
void all_sizes(const World& world) {
  for (const int length : {0, 1, 7, 511, 512, 513, 4096, 8191, 8192, 8193, 20000, 70001}) {
    for (int variant = 0; variant < 8; ++variant) pass_on(world, length, variant);
  }
  for (int length = 8120; length < 8170; ++length) pass_on(world, length, length % 8);
}

// Far more than the NIC queues, long and short mixed, to a rank that is asleep.
void flood(const World& world) {
  constexpr int messages = 200;
  const auto length_of = [](int i) { return i % 10 == 9 ? 9000 : 7000 + i; };
  std::vector<Bytes> buffers;
  std::vector<MPI_Request> requests(messages, MPI_REQUEST_NULL);
  if (world.rank == 1) usleep(1000);
  for (int i = 0; i < messages; ++i) {
    Bytes& bytes = buffers.emplace_back(world.rank == 0 ? pattern(length_of(i), i) : Bytes(length_of(i)));
    if (world.rank == 0) MPI_Isend(bytes.data(), length_of(i), MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[i]);
    if (world.rank == 1) MPI_Irecv(bytes.data(), length_of(i), MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
  }
  for (int index = 0; index != MPI_UNDEFINED;)
    MPI_Waitany(messages, requests.data(), &index, MPI_STATUS_IGNORE);
  for (int i = 0; i < messages; ++i) require(buffers[i] == pattern(length_of(i), i));
}

void truncation(const World& world) {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  for (const int length : {100, 30000}) {
    for (const int room : {0, length / 2}) {
      Bytes bytes = world.rank == 0 ? pattern(length, 0) : Bytes(length, 0xa5);
      if (world.rank == 0) {
        require(MPI_Send(bytes.data(), length, MPI_BYTE, 1, 0, MPI_COMM_WORLD) == MPI_SUCCESS);
        continue;
      }
      const int error = MPI_Recv(bytes.data(), room, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      require(class_of(error) == MPI_ERR_TRUNCATE &&
              Bytes(bytes.begin() + room, bytes.end()) == Bytes(length - room, 0xa5));
    }
  }
}

// Rank 0 reaches MPI_Finalize long before its messages are wanted.
void early_finalize(const World& world) {
  static const Bytes sent = pattern(50000, 3);
  static Bytes attached(sent.size() + MPI_BSEND_OVERHEAD);
  const int length = static_cast<int>(sent.size());
  const MPI_Comm comm = duplicate_world();
  if (world.rank == 0) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(sent.data(), length, MPI_BYTE, 1, 0, comm, &request);
    MPI_Request_free(&request);
    MPI_Buffer_attach(attached.data(), static_cast<int>(attached.size()));
    MPI_Bsend(sent.data(), length, MPI_BYTE, 1, 1, comm);
    return;
  }
  for (const int tag : {1, 0}) {
    sleep(1);
    Bytes got(length);
    MPI_Recv(got.data(), length, MPI_BYTE, 0, tag, comm, MPI_STATUS_IGNORE);
    require(got == sent);
  }
}

void partitioned(const World& world) {
  constexpr int partitions = 4;
  for (const int length : {8, 6000}) {
    const Bytes sent = pattern(partitions * length, 1);
    Bytes got(sent.size());
    MPI_Request request = MPI_REQUEST_NULL;
    if (world.rank == 0) {
      MPI_Psend_init(sent.data(), partitions, length, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                     &request);
    } else {
      MPI_Precv_init(got.data(), partitions, length, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    }
    MPI_Start(&request);
    if (world.rank == 0) MPI_Pready_range(0, partitions - 1, request);
    for (int done = 0; done == 0;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    require(world.rank == 0 || got == sent);
  }
}

void environment(const World& world) {
  int level = 0;
  MPI_Query_thread(&level);
  require(level == MPI_THREAD_SERIALIZED);

  std::array<char, MPI_MAX_PORT_NAME + MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  require(name.data() == "host" + std::to_string(world.rank));
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  require(size_of(host) == 1);
  MPI_Comm_free(&host);

  int* is_global = nullptr;
  int found = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_WTIME_IS_GLOBAL, &is_global, &found);
  require(found != 0 && *is_global == 1 && MPI_Wtick() == 1e-12);

  for (const MPI_Comm comm : {MPI_COMM_WORLD, MPI_COMM_SELF})
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  const int error = MPI_Open_port(MPI_INFO_NULL, name.data());
  require(text_of(error).find("no dynamic processes") != std::string::npos, text_of(error));
  MPI_Comm children = MPI_COMM_NULL;
  require(MPI_Comm_spawn("true", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &children,
                         MPI_ERRCODES_IGNORE) != MPI_SUCCESS);
}

void abort_on_part(const World& world) {
  const MPI_Comm half = split_world(world.rank % 2, 0);
  if (world.rank == 1) MPI_Abort(half, 7);
  MPI_Barrier(MPI_COMM_WORLD);
}

}  // namespace

Cases message_cases() {
  return {{"all_sizes", all_sizes},        {"flood", flood},
          {"truncation", truncation},      {"early_finalize", early_finalize},
          {"partitioned", partitioned},    {"environment", environment},
          {"abort_on_part", abort_on_part}};
}

}  // namespace weir::test
