// The least that running a shell command can cost. Prints the milliseconds of each of COUNT runs.
// Usage: bare-spawn COUNT COMMAND

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ;

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  char *shell[] = {"/bin/sh", "-c", argv[2], NULL};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);

  for (int left = atoi(argv[1]); left > 0; left--) {
    double started = milliseconds();
    pid_t pid;
    int status;
    if (posix_spawn(&pid, shell[0], &actions, NULL, shell, environ) != 0) return 1;
    if (waitpid(pid, &status, 0) != pid || status != 0) return 1;
    printf("%f\n", milliseconds() - started);
  }
  return 0;
}
