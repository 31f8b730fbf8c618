#include "runtime/device.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { LongestMessage = 2048, LongestNumber = 24 };

void plumbRefuse(const struct PlumbContext* context, const char* message, int count, ...) {
  if (context->report == NULL) return;
  char text[LongestMessage + LongestNumber];
  size_t length = 0;
  va_list values;
  va_start(values, count);
  for (; *message != '\0' && length < LongestMessage; ++message) {
    if (count > 0 && message[0] == '{' && message[1] == '}') {
      length += (size_t)snprintf(text + length, LongestNumber, "%" PRId64, va_arg(values, int64_t));
      --count;
      ++message;
    } else {
      text[length++] = *message;
    }
  }
  va_end(values);
  text[length] = '\0';
  context->report(context->user, text);
}

int plumbFail(const struct PlumbContext* context, const char* format, ...) {
  char text[LongestMessage];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  if (context->report != NULL) context->report(context->user, text);
  return PlumbFailed;
}
