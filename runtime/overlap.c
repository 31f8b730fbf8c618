/* Two buffers share a byte if a sum of multiples of their strides, each within its extent, gives
   the distance between them. For crops and planes of one array that is decided in a few steps. */

#include "runtime/device.h"

enum { MostTerms = 2 * (PlumbMostDimensions + 1), MostSteps = 1 << 20 };

/* Each adds its `stride`, in bytes, from 0 to `most` times. The strides fall. */
struct Sum {
  struct Term {
    int64_t stride, most;
  } terms[MostTerms];
  int count;
  int64_t largest;
};

static void addTerm(struct Sum* sum, int64_t stride, int64_t most) {
  if (stride == 0 || most == 0) return;
  sum->largest += stride * most;
  int place = 0;
  while (place < sum->count && sum->terms[place].stride > stride) ++place;
  if (place < sum->count && sum->terms[place].stride == stride) {
    sum->terms[place].most += most;
    return;
  }
  for (int i = sum->count++; i > place; --i) sum->terms[i] = sum->terms[i - 1];
  sum->terms[place] = (struct Term){stride, most};
}

/* Returns the address of its lowest byte. */
static int64_t addBuffer(struct Sum* sum, const struct PlumbBuffer* buffer) {
  int64_t lowest = (int64_t)(uintptr_t)buffer->host;
  addTerm(sum, 1, buffer->elementBytes - 1);
  for (int d = 0; d < buffer->rank; ++d) {
    int64_t most = buffer->dimensions[d].extent - 1;
    int64_t stride = most == 0 ? 0 : buffer->dimensions[d].stride * buffer->elementBytes;
    if (stride < 0) lowest += stride * most;
    addTerm(sum, stride < 0 ? -stride : stride, most);
  }
  return lowest;
}

/* Whether the terms from `first` on, whose sum is at most `largest`, can give `goal`. Once the
   steps are used up, they are taken to. */
static int canGive(const struct Sum* sum, int first, int64_t largest, int64_t goal, int* steps) {
  if (goal < 0 || goal > largest) return 0;
  if (first == sum->count) return 1;
  struct Term term = sum->terms[first];
  int64_t rest = largest - term.stride * term.most;
  int64_t times = goal / term.stride < term.most ? goal / term.stride : term.most;
  for (; times >= 0 && goal - times * term.stride <= rest; --times)
    if (++*steps > MostSteps || canGive(sum, first + 1, rest, goal - times * term.stride, steps))
      return 1;
  return 0;
}

static int isEmpty(const struct PlumbBuffer* buffer) {
  for (int d = 0; d < buffer->rank; ++d)
    if (buffer->dimensions[d].extent == 0) return 1;
  return 0;
}

/* No memory is that large, and the sums above then fit. */
static int spansTooMuch(const struct PlumbBuffer* buffer) {
  for (int d = 0; d < buffer->rank; ++d) {
    double bytes = (double)buffer->dimensions[d].stride *
                   (double)(buffer->dimensions[d].extent - 1) * buffer->elementBytes;
    if (bytes > 0x1p56 || bytes < -0x1p56) return 1;
  }
  return 0;
}

static int mayOverlap(const struct PlumbBuffer* one, const struct PlumbBuffer* other) {
  struct Sum sum = {0};
  int64_t highest = addBuffer(&sum, one);
  highest += sum.largest;
  int64_t lowest = addBuffer(&sum, other);
  int steps = 0;
  return canGive(&sum, 0, sum.largest, highest - lowest, &steps);
}

int plumbCheckOverlap(const struct PlumbContext* context, const struct PlumbArgument* arguments,
                      int count) {
  const struct PlumbArgument* end = arguments + count;
  for (const struct PlumbArgument* each = arguments; each != end; ++each)
    if (!isEmpty(each->buffer) && spansTooMuch(each->buffer))
      return plumbFail(context, "'%s' has a stride out of range", each->name);
  for (const struct PlumbArgument* output = arguments; output != end; ++output)
    for (const struct PlumbArgument* other = arguments; other != end && output->isWritten; ++other)
      if (other != output && !isEmpty(output->buffer) && !isEmpty(other->buffer) &&
          mayOverlap(output->buffer, other->buffer))
        return plumbFail(context, "the output '%s' overlaps '%s'; give it memory of its own",
                         output->name, other->name);
  return 0;
}
