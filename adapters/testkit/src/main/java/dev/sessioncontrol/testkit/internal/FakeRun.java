package dev.sessioncontrol.testkit.internal;

import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.testkit.DoorFault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a {@link FakeProgram}: what it was started with, and what it can do. The real process
 * takes part in each action. So an action waits while that is paused, and once that has ended, it
 * throws an exception that ends the behaviour.
 */
public final class FakeRun {
  /** A piece of the program's work. */
  public interface Step {
    void take() throws Exception;
  }

  /** Gives the line that answers a request, or null for none. */
  public interface Answerer {
    @Nullable String answer(String request) throws Exception;
  }

  private static final int FLOOD_BYTES = 128 * 1024;
  private static final int FLOOD_PAUSE_MILLIS = 10;

  private final ShellStub stub;
  private final Supplier<Optional<DoorFault>> fault;
  private final List<ProcessHandle> processes = new CopyOnWriteArrayList<>();
  private final List<String> arguments;
  private final Map<String, String> environment;
  private final Path folder;

  FakeRun(ShellStub stub, Supplier<Optional<DoorFault>> fault) throws IOException {
    this.stub = stub;
    this.fault = fault;
    noteProcess(stub.greet());
    arguments = stub.arguments();
    environment = stub.environment();
    folder = stub.folder();
  }

  public List<String> arguments() {
    return arguments;
  }

  public String lastArgument() {
    return arguments.isEmpty() ? "" : arguments.get(arguments.size() - 1);
  }

  public Map<String, String> environment() {
    return environment;
  }

  /** Returns the working folder. */
  public Path folder() {
    return folder;
  }

  public void print(String line) throws IOException {
    stub.write(1, line + "\n");
  }

  /** Answers each line of standard input, until that is closed. */
  public void serve(Answerer answerer) throws Exception {
    for (Optional<String> line = stub.readLine(); line.isPresent(); line = stub.readLine()) {
      String answer = answerer.answer(line.get());
      if (answer != null) {
        print(answer);
      }
    }
  }

  /**
   * Does something to the store, unless the process has ended. Like a system call, a step that has
   * begun is not stopped.
   */
  public void step(Step step) throws Exception {
    stub.awaitRunning();
    step.take();
  }

  /** Returns the program's fault as it is now, since a server outlives the one it started with. */
  public Optional<DoorFault> fault() {
    return fault.get();
  }

  /**
   * Makes a change, or acts out the program's fault. Returns whether to report success.
   *
   * @param half the part that is done before it fails halfway
   */
  public boolean change(Step whole, Step half) throws Exception {
    return change(whole, half, this::hang);
  }

  /** Does the same for a program that loses its reply in another way than by hanging. */
  public boolean change(Step whole, Step half, Step loseReply) throws Exception {
    Optional<DoorFault> now = fault();
    if (now.isEmpty()) {
      step(whole);
      return true;
    }
    switch (now.get()) {
      case CLAIMS_SUCCESS -> {}
      case FAILS_HALFWAY -> step(half);
      case HANGS -> hang();
      case FLOODS -> flood();
      case LOSES_REPLY -> {
        step(whole);
        loseReply.take();
      }
    }
    return now.get() != DoorFault.FAILS_HALFWAY;
  }

  /** Goes on in a child, while the first process only waits for it, as an npm launcher does. */
  public void moveToAChild() throws IOException {
    noteProcess(stub.fork());
  }

  public void exit(int code) throws IOException {
    stub.exit(code);
  }

  /** Writes to standard error, and exits. */
  public void fail(int code, String message) throws IOException {
    stub.write(2, message + "\n");
    exit(code);
  }

  /** Ends as a process does that the system kills. */
  public void die() throws IOException {
    stub.kill();
  }

  /** Does nothing until it is killed, even if its input is closed. */
  public void hang() throws IOException {
    stub.awaitEnd();
  }

  /** Writes to both streams until it is killed, with pauses so as not to take a whole core. */
  public void flood() throws IOException, InterruptedException {
    while (true) {
      stub.writeFiller(FLOOD_BYTES);
      Thread.sleep(FLOOD_PAUSE_MILLIS);
    }
  }

  List<ProcessHandle> liveProcesses() {
    return processes.stream().filter(ProcessHandle::isAlive).toList();
  }

  private void noteProcess(long pid) {
    RunningProcess.of(pid).map(RunningProcess::handle).ifPresent(processes::add);
  }
}
