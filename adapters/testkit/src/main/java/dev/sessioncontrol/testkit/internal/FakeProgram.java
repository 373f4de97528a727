package dev.sessioncontrol.testkit.internal;

import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.testkit.DoorFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * An executable file that stands in for a harness's program. Each run is a real child process, and
 * what it does is Java code in the test's own JVM.
 */
public final class FakeProgram implements AutoCloseable {
  /** What a run does. The process exits with 0 when this returns. */
  public interface Behaviour {
    void act(FakeRun run) throws Exception;
  }

  private static final int POLL_MILLIS = 4;
  private static final int EXIT_OF_A_CRASH = 70;

  private final Path path;
  private final ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("fake"));
  private final List<FakeRun> runs = new CopyOnWriteArrayList<>();
  private final List<FakeRun> versionRuns = new CopyOnWriteArrayList<>();
  private volatile Behaviour behaviour;
  private volatile Behaviour onVersion;
  private volatile @Nullable DoorFault fault;
  private volatile @Nullable Throwable crash;

  /** Installs a program that prints this for {@code --version} and {@code --help}. */
  public FakeProgram(Path path, String version, Behaviour behaviour) throws IOException {
    this.path = path;
    this.behaviour = behaviour;
    onVersion = run -> run.print(version);
    ShellStub.install(path);
    threads.execute(this::acceptRuns);
  }

  public Path path() {
    return path;
  }

  /** Sets what later runs do, but for those that ask for the version. */
  public void onRun(Behaviour behaviour) {
    this.behaviour = behaviour;
  }

  /** Sets what it does when asked for its version. Like an upgrade, this touches the file. */
  public void onVersion(Behaviour behaviour) throws IOException {
    onVersion = behaviour;
    Files.setLastModifiedTime(path, FileTime.from(Instant.now()));
  }

  public void setVersion(String version) throws IOException {
    onVersion(run -> run.print(version));
  }

  /** Sets what {@link FakeRun#change} acts out, also in runs that have begun. Null is none. */
  public void setFault(@Nullable DoorFault fault) {
    this.fault = fault;
  }

  /** Returns the runs so far, but for those that asked for the version. */
  public List<FakeRun> runs() {
    return List.copyOf(runs);
  }

  public List<FakeRun> versionRuns() {
    return List.copyOf(versionRuns);
  }

  /** Returns the processes of the {@link #runs} that have not ended. */
  public List<ProcessHandle> processes() {
    return runs.stream().flatMap(run -> run.liveProcesses().stream()).toList();
  }

  /**
   * Takes no more runs, and fails if a behaviour threw. It ends no process, since that would hide
   * one that an adapter has left behind.
   */
  @Override
  public void close() {
    DaemonThreads.stop(threads);
    if (crash != null) {
      throw new AssertionError("The fake program " + path + " crashed", crash);
    }
  }

  private void acceptRuns() {
    try {
      while (true) {
        ShellStub.accept(path).forEach(stub -> threads.execute(() -> serve(stub)));
        Thread.sleep(POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      // It was closed.
    } catch (IOException e) {
      crash = e;
    }
  }

  private void serve(ShellStub stub) {
    try (stub) {
      FakeRun run = new FakeRun(stub, () -> Optional.ofNullable(fault));
      boolean asksVersion = List.of("--version", "--help").contains(run.lastArgument());
      (asksVersion ? versionRuns : runs).add(run);
      try {
        (asksVersion ? onVersion : behaviour).act(run);
      } catch (Exception | AssertionError e) {
        // This throws if the process has ended, and then its work had every right to fail.
        stub.awaitRunning();
        crash = e;
        run.fail(EXIT_OF_A_CRASH, e.toString());
      }
      run.exit(0);
    } catch (ShellStub.Ended e) {
      // Every run ends here.
    } catch (IOException e) {
      crash = e;
    }
  }
}
