// Loops with run-time bounds that LLVM interchanges, fuses or distributes when it is asked to.

void copy_columns(int (*restrict to)[16], int (*restrict from)[16], long rows) {
  if (rows < 1) return;
  for (long c = 0; c < 16; ++c)
    for (long r = 0; r < rows; ++r) to[r][c] = from[r][c] + 1;
}

void add_row_above(unsigned (*restrict grid)[32], int rows) {
  if (rows < 2) return;
  for (int c = 0; c < 32; ++c)
    for (int r = 1; r < rows; ++r) grid[r][c] += grid[r - 1][c];
}

void scale_planes(float (*restrict cube)[8][8], long planes, float by) {
  for (long p = 0; p < planes; ++p)
    for (long c = 0; c < 8; ++c)
      for (long r = 0; r < 8; ++r) cube[p][r][c] *= by;
}

void fill_two(int* restrict a, int* restrict b, const int* restrict x, long n) {
  if (n < 1) return;
  long i = 0, j = 0;
  do a[i] = x[i] * 3;
  while (++i != n);
  do b[j] = x[j] ^ 5;
  while (++j != n);
}

void produce_and_consume(short* restrict a, short* restrict b, int n) {
  for (int i = 0; i < n; ++i) a[i] = (short)i;
  for (int i = 0; i < n; ++i) b[i] = a[i] >> 1;
}

void recurrence_and_product(unsigned* restrict a, const unsigned* restrict b, unsigned* restrict c,
                            const unsigned* restrict d, long n) {
  for (long i = 0; i < n; ++i) {
    a[i + 1] = a[i] * b[i];
    c[i] = d[i] * d[i];
  }
}

void recurrence_that_may_overlap(unsigned* a, const unsigned* b, unsigned* c, long n) {
  for (long i = 0; i < n; ++i) {
    a[i + 1] = a[i] * 3;
    c[i] = b[i] + 7;
  }
}
