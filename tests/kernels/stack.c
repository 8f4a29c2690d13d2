/* Nests down to the floor on each kind of stack. A floor that is too low crashes, and one that is too high is printed. */
#define _GNU_SOURCE
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "thread_stack.h"

static __attribute__((noinline)) size_t descend(uintptr_t floor) {
    volatile char frame[1024];
    frame[0] = 1;
    return (ss_stack_pointer() < floor ? 0 : descend(floor)) + frame[0];
}

static void *report(void *name) {
    printf("%s %zu\n", (char *)name, descend(ss_stack_floor()));
    fflush(stdout);
    return NULL;
}

static void *fork_and_report(void *name) {
    if (fork() == 0) report(name), _exit(0);
    wait(NULL);
    return NULL;
}

static void in_thread(void *(*job)(void *), char *name) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 * 1024);
    pthread_create(&thread, &attributes, job, name);
    pthread_join(thread, NULL);
}

int main(void) {
    fork_and_report("child-of-main");
    in_thread(fork_and_report, "child-of-thread");
    in_thread(report, "thread");
    report("main");
    return 0;
}
