#include "matrix.h"

#include <stdint.h>
#include <stdlib.h>

/* In [0, 1), and the same on every rank. */
static double uniform(uint64_t stream, uint64_t index) {
  uint64_t bits = (stream + 1) << 32 | index;
  for (int pass = 0; pass < 3; ++pass) bits = (bits ^ bits >> 29) * 0xd1342543de82ef95;
  return (double)(bits >> 11) * 0x1p-53;
}

/* Edge e leads from each row to the one a fixed random distance ahead. */
void matrix_row(int unknowns, int row, Entry entries[ROW_ENTRIES]) {
  double diagonal = 0.05;
  for (int edge = 0; edge < ROW_ENTRIES / 2; ++edge) {
    const int distance = (int)(uniform(ROW_ENTRIES, edge) * unknowns);
    const int ahead = (row + distance) % unknowns;
    const int behind = (row - distance + unknowns) % unknowns;
    entries[2 * edge] = (Entry){ahead, -uniform(edge, row)};
    entries[2 * edge + 1] = (Entry){behind, -uniform(edge, behind)};
    diagonal -= entries[2 * edge].value + entries[2 * edge + 1].value;
  }
  entries[ROW_ENTRIES - 1] = (Entry){row, diagonal};
}

double right_hand_side(int row) { return uniform(ROW_ENTRIES + 1, row); }

/* Returns how many entries the block has, and stores them once there is room. */
static size_t scan_rows(const Grid* grid, Block* block) {
  const int first_row = grid->world.starts[grid->rank - grid->rank % grid->columns];
  size_t count = 0;
  for (int row = 0; row < grid->row.length; ++row) {
    Entry entries[ROW_ENTRIES];
    matrix_row(grid->unknowns, first_row + row, entries);
    for (int i = 0; i < ROW_ENTRIES; ++i) {
      const int column = grid_column_index(grid, entries[i].column);
      if (column < 0) continue;
      if (block->entries != NULL) block->entries[count] = (Entry){column, entries[i].value};
      ++count;
    }
    block->row_starts[row + 1] = count;
  }
  return count;
}

Block block_create(const Grid* grid) {
  Block block = {.row_starts = allocate(grid->row.length + 1, sizeof(size_t)),
                 .operand = allocate(grid->column.length, sizeof(double)),
                 .partial = allocate(grid->row.length, sizeof(double))};
  block.entries = allocate(scan_rows(grid, &block), sizeof(Entry));
  scan_rows(grid, &block);
  return block;
}

void block_free(Block* block) {
  free(block->row_starts);
  free(block->entries);
  free(block->operand);
  free(block->partial);
}

void multiply(const Grid* grid, const Block* block, const double* vector, double* product) {
  MPI_Allgatherv(vector, grid->piece, MPI_DOUBLE, block->operand, grid->column.counts, grid->column.starts,
                 MPI_DOUBLE, grid->column.comm);
  for (int row = 0; row < grid->row.length; ++row) {
    double sum = 0;
    for (size_t i = block->row_starts[row]; i < block->row_starts[row + 1]; ++i) {
      sum += block->entries[i].value * block->operand[block->entries[i].column];
    }
    block->partial[row] = sum;
  }
  MPI_Reduce_scatter(block->partial, product, grid->row.counts, MPI_DOUBLE, MPI_SUM, grid->row.comm);
}
