// Functions that call others, and use globals, arrays on the stack and pointers in memory.

#include <stddef.h>
#include <string.h>

void report(const char* what, int value);
int next_sample(void);
void take(int* values, int count);

int counts[64];
int total;
static const unsigned char nibble_bits[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

struct list {
  struct list* next;
  int value;
};
struct image {
  unsigned char* pixels;
  int width, height;
};

static int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }
static void swap(int* a, int* b) {
  int kept = *a;
  *a = *b;
  *b = kept;
}

int middle_value(int a, int b, int c) {
  if (a > b) swap(&a, &b);
  return clamp(c, a, b);
}

void report_large(const int* values, int n) {
  for (int i = 0; i < n; ++i)
    if (values[i] > 100) report("large", values[i]);
}

int read_until_zero(void) {
  int sum = 0;
  for (int sample; (sample = next_sample()) != 0;) sum ^= sample;
  return sum;
}

void count_bytes(const unsigned char* bytes, size_t n) {
  for (size_t i = 0; i < n; ++i) ++counts[bytes[i] & 63];
}

void add_to_total(const short* values, int n) {
  for (int i = 0; i < n; ++i) total ^= values[i];
}

int bits_of_byte(unsigned char byte) { return nibble_bits[byte & 15] + nibble_bits[byte >> 4]; }

unsigned sum_list(const struct list* node) {
  unsigned sum = 0;
  for (; node; node = node->next) sum += (unsigned)node->value;
  return sum;
}

struct list* reverse_list(struct list* node) {
  struct list* done = NULL;
  while (node) {
    struct list* rest = node->next;
    node->next = done;
    done = node;
    node = rest;
  }
  return done;
}

void clear_column(struct image* image, int x) {
  for (int y = 0; y < image->height; ++y) image->pixels[(long)y * image->width + x] = 0;
}

void pass_squares(int n) {
  int squares[40];
  for (int i = 0; i < n; ++i) squares[i] = i;
  take(squares, n);
}

int pick_and_read(const int* a, const int* b, int which, long i) { return (which ? a : b)[i]; }

int most_common(const unsigned char* bytes, long n) {
  unsigned seen[4] = {0};
  for (long i = 0; i < n; ++i) ++seen[bytes[i] & 3];
  return seen[0] > seen[1];
}
