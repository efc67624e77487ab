#include "grid.h"

static int piece_start(const Grid* grid, int rank) {
  return (int)((long long)grid->unknowns * rank / grid->ranks);
}

static int owner(const Grid* grid, int unknown) {
  return (int)(((unknown + 1LL) * grid->ranks - 1) / grid->unknowns);
}

/* The band of ranks first, first + stride, ... */
static Band band_create(const Grid* grid, const char* name, int first, int stride, int members) {
  Band band = {MPI_COMM_NULL, allocate(members, sizeof(int)), allocate(members, sizeof(int)), 0};
  MPI_Comm_split(MPI_COMM_WORLD, first, grid->rank, &band.comm);
  MPI_Comm_set_name(band.comm, name);
  for (int member = 0; member < members; ++member) {
    const int rank = first + member * stride;
    band.starts[member] = band.length;
    band.counts[member] = piece_start(grid, rank + 1) - piece_start(grid, rank);
    band.length += band.counts[member];
  }
  return band;
}

static void band_free(Band* band) {
  MPI_Comm_free(&band->comm);
  free(band->counts);
  free(band->starts);
}

Grid grid_create(int unknowns) {
  Grid grid = {.unknowns = unknowns};
  MPI_Comm_rank(MPI_COMM_WORLD, &grid.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &grid.ranks);
  int sides[2] = {0, 0};
  MPI_Dims_create(grid.ranks, 2, sides);
  grid.rows = sides[0];
  grid.columns = sides[1];

  const int column = grid.rank % grid.columns;
  grid.world = band_create(&grid, "grid", 0, 1, grid.ranks);
  grid.row = band_create(&grid, "row", grid.rank - column, 1, grid.columns);
  grid.column = band_create(&grid, "column", column, grid.columns, grid.rows);
  grid.piece = grid.world.counts[grid.rank];
  return grid;
}

void grid_free(Grid* grid) {
  band_free(&grid->world);
  band_free(&grid->row);
  band_free(&grid->column);
}

int grid_column_index(const Grid* grid, int unknown) {
  const int rank = owner(grid, unknown);
  if (rank % grid->columns != grid->rank % grid->columns) return -1;
  return grid->column.starts[rank / grid->columns] + unknown - grid->world.starts[rank];
}
