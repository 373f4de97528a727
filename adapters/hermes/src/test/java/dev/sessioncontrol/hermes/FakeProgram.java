package dev.sessioncontrol.hermes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A shell script that hands its call to this JVM, and then runs the shell code that comes back. */
final class FakeProgram implements AutoCloseable {
  /** One run of the script. */
  record Call(long pid, String hermesHome, List<String> arguments) {}

  interface Behaviour {
    String shellCodeFor(Call call) throws IOException;
  }

  final List<Call> calls = new CopyOnWriteArrayList<>();
  volatile Behaviour behaviour;

  /** The runs that only asked for the version, which are not among the calls. */
  final List<Call> versionCalls = new CopyOnWriteArrayList<>();

  volatile String printVersion = "echo 0.19.0";

  private final Path folder;
  private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> polling;

  FakeProgram(Path folder, Behaviour behaviour) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.behaviour = behaviour;
    Path script =
        Files.writeString(
            folder.resolve("hermes"),
            """
            #!/bin/sh
            spool=${0%/*}/$$
            printf '%s\\n' $$ "$HERMES_HOME" "$@" > "$spool.new" && mv "$spool.new" "$spool.call"
            until [ -e "$spool.reply" ]; do sleep 0.01; done
            . "$spool.reply"
            """);
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    polling = poller.scheduleWithFixedDelay(this::answer, 0, 5, TimeUnit.MILLISECONDS);
  }

  private void answer() {
    try (DirectoryStream<Path> waiting = Files.newDirectoryStream(folder, "*.call")) {
      for (Path file : waiting) {
        List<String> lines = Files.readAllLines(file);
        Files.delete(file);
        Call call =
            new Call(Long.parseLong(lines.get(0)), lines.get(1), lines.subList(2, lines.size()));
        boolean asksVersion = call.arguments().equals(List.of("acp", "--version"));
        (asksVersion ? versionCalls : calls).add(call);
        Path draft =
            Files.writeString(
                folder.resolve("draft"), asksVersion ? printVersion : behaviour.shellCodeFor(call));
        Files.move(draft, folder.resolve(call.pid() + ".reply"), StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    boolean crashed = polling.isDone();
    poller.shutdownNow();
    assertThat(crashed).as("the fake program crashed").isFalse();
  }
}
