/* One pool for the process, started on first use. It serves one loop at a time; a loop that finds
   it busy, as a nested one does, runs on its own thread. */

#include "runtime/generated_calls.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

struct Job {
  const struct PlumbContext* context;
  int (*task)(const struct PlumbContext*, int64_t, void*);
  void* closure;
  int64_t end;
  /* A thread takes one of this many shares of the trips that are left. */
  uint64_t shares;
  _Atomic int64_t next;
  atomic_int status;
};

static struct {
  pthread_mutex_t mutex;
  pthread_cond_t posted, finished;
  struct Job* job;
  /* Threads that exist, that may still join the job, and that are in it. */
  int started;
  atomic_int wanted, working;
} pool = {
    PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, 0, 0, 0};

/* Waking a thread takes longer than the gap between two stages, so it stays awake for a moment. */
static void linger(atomic_int* count, bool untilZero) {
  enum { Yields = 200 };
  pthread_mutex_unlock(&pool.mutex);
  for (int i = 0; i < Yields && (*count == 0) != untilZero; ++i) sched_yield();
  pthread_mutex_lock(&pool.mutex);
}

/* Neighbouring trips share input and cache lines, so a thread takes a run of them. The runs get
   shorter toward the end, so that the threads finish together. */
static void work(struct Job* job) {
  for (int64_t i = job->next; i < job->end && job->status == 0;) {
    int64_t end = i + 1 + (int64_t)(((uint64_t)job->end - (uint64_t)i - 1) / job->shares);
    if (!atomic_compare_exchange_strong(&job->next, &i, end)) continue;
    for (; i < end && job->status == 0; ++i) {
      int status = job->task(job->context, i, job->closure);
      if (status != 0) job->status = status;
    }
  }
}

static void* serve(void* unused) {
  pthread_mutex_lock(&pool.mutex);
  for (;;) {
    linger(&pool.wanted, false);
    while (pool.wanted == 0) pthread_cond_wait(&pool.posted, &pool.mutex);
    struct Job* job = pool.job;
    --pool.wanted;
    ++pool.working;
    pthread_mutex_unlock(&pool.mutex);
    work(job);
    pthread_mutex_lock(&pool.mutex);
    if (--pool.working == 0) pthread_cond_signal(&pool.finished);
  }
  return unused;
}

static bool post(struct Job* job, int helpers) {
  pthread_mutex_lock(&pool.mutex);
  bool idle = pool.job == NULL;
  if (idle) {
    pthread_t thread;
    for (; pool.started < helpers && pthread_create(&thread, NULL, serve, NULL) == 0;
         ++pool.started)
      pthread_detach(thread);
    pool.job = job;
    pool.wanted = helpers;
    pthread_cond_broadcast(&pool.posted);
  }
  pthread_mutex_unlock(&pool.mutex);
  return idle;
}

static void withdraw(void) {
  pthread_mutex_lock(&pool.mutex);
  pool.wanted = 0;
  linger(&pool.working, true);
  while (pool.working > 0) pthread_cond_wait(&pool.finished, &pool.mutex);
  pool.job = NULL;
  pthread_mutex_unlock(&pool.mutex);
}

static int coreCount(void) {
  /* Asking reads a file. */
  static atomic_int known;
  if (known == 0) known = (int)sysconf(_SC_NPROCESSORS_ONLN);
  return known;
}

int plumbParallelFor(const struct PlumbContext* context,
                     int (*task)(const struct PlumbContext*, int64_t, void*), int64_t begin,
                     int64_t end, void* closure) {
  int threads = context->threads > 0 ? context->threads : coreCount();
  struct Job job = {context, task, closure, end, 3 * (uint64_t)threads, begin, 0};
  bool shared = threads > 1 && begin < end && begin + 1 < end && post(&job, threads - 1);
  work(&job);
  if (shared) withdraw();
  return job.status;
}
