program sum_of_ranks
  use mpi
  implicit none
  integer :: rank, ranks, total, short_real, error
  logical :: any_odd, odd
  double complex :: wave
  real(selected_real_kind(6)) :: half

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)

  odd = mod(rank, 2) == 1
  call MPI_Allreduce(odd, any_odd, 1, MPI_LOGICAL, MPI_LOR, MPI_COMM_WORLD, error)
  if (.not. any_odd) error stop 'logical'

  wave = (1d0, -2d0)
  call MPI_Allreduce(MPI_IN_PLACE, wave, 1, MPI_DOUBLE_COMPLEX, MPI_SUM, MPI_COMM_WORLD, error)
  if (wave /= ranks * (1d0, -2d0)) error stop 'complex'

  half = 0.5
  call MPI_Type_create_f90_real(6, MPI_UNDEFINED, short_real, error)
  call MPI_Allreduce(MPI_IN_PLACE, half, 1, short_real, MPI_SUM, MPI_COMM_WORLD, error)
  if (half /= 0.5 * ranks) error stop 'real'

  call MPI_Reduce(rank, total, 1, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD, error)
  if (rank == 0) print '(a, i0)', 'sum ', total
  call MPI_Finalize(error)
end program
