package dev.sessioncontrol.it;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Makes one batch of changes to a real store, and brings about one fault at a seeded moment. */
final class FaultyCall {
  /**
   * What the caller was told of one item.
   *
   * @param effect null for a success
   */
  record Told(Effect effect, Reason reason, String message) {
    static final Told NOTHING = new Told(Effect.UNKNOWN, null, "The caller was ended.");

    static Told of(BatchResult<SessionMutationOutcome> result) {
      return result
          .error()
          .map(error -> new Told(error.effect(), error.reason(), error.getMessage()))
          .orElseGet(() -> new Told(null, null, result.orElseThrow().toString()));
    }

    boolean isSuccess() {
      return effect == null;
    }
  }

  private interface Step {
    void run() throws Exception;
  }

  private static final Duration LONGEST_LOCK = Duration.ofSeconds(3);

  private final FaultStore store;
  private final SessionControl control;
  private final SessionVerb verb;
  private final List<SessionMutation> mutations;
  private final boolean waitsForChange;
  private final double share;
  private final Duration usual;

  /**
   * Half of the faults strike as the store begins to change, and the others at some time in the
   * call.
   *
   * @param usual how long an undisturbed call has been taking
   */
  FaultyCall(
      FaultStore store,
      SessionControl control,
      SessionVerb verb,
      List<SessionMutation> mutations,
      Duration usual,
      Random random) {
    this.store = store;
    this.control = control;
    this.verb = verb;
    this.mutations = mutations;
    this.usual = usual;
    this.waitsForChange = random.nextBoolean();
    this.share = random.nextDouble();
  }

  /** Returns once the fault is over too, and every process that it left behind has ended. */
  List<Told> make(Fault fault, Callable<?> secondWriter) throws Exception {
    return switch (fault) {
      case NONE -> call(mutations);
      case TIMEOUT -> call(withTimeout(part(usual)));
      case INTERRUPT -> during(Thread.currentThread()::interrupt, () -> call(mutations));
      case CLOSE -> during(control::close, this::callUnlessClosed);
      case KILL_DOOR -> during(FaultyCall::killDoors, () -> call(mutations));
      case CTRL_C -> signalTheTool("INT");
      case KILL_CALLER -> signalTheTool("KILL");
      case REPLACED -> {
        control.find(mutations.get(0).ref().orElseThrow());
        store.replaceDatabase();
        List<Told> told = call(mutations);
        assertThat(told).as("after the database was replaced").allMatch(Told::isSuccess);
        yield told;
      }
      case LOCK -> callWhileLocked();
      case RIVAL, NEIGHBOUR_IS_USED -> during(secondWriter::call, () -> call(mutations));
      case USED_SINCE_PLAN -> {
        SessionMutation first = mutations.get(0);
        List<SessionMutation> planned = new ArrayList<>(mutations);
        planned.set(
            0, first.toBuilder().expecting(control.plan(verb, first)).onlyIfUnused(true).build());
        secondWriter.call();
        yield call(planned);
      }
    };
  }

  /**
   * Returns the doors that this JVM has open. Only the library gives a child a group of its own.
   */
  static List<ProcessHandle> doors() {
    return ProcessHandle.current().children().filter(FaultyCall::leadsAGroup).toList();
  }

  private List<Told> call(List<SessionMutation> batch) {
    return control.mutateAll(verb, batch).stream().map(Told::of).toList();
  }

  private List<Told> callUnlessClosed() {
    try {
      return call(mutations);
    } catch (IllegalStateException closedAlready) {
      return Collections.nCopies(
          mutations.size(), new Told(Effect.NONE, Reason.CANCELLED, closedAlready.getMessage()));
    }
  }

  private List<Told> callWhileLocked() throws Exception {
    AutoCloseable lock = store.lock();
    Duration held = part(LONGEST_LOCK);
    FutureTask<Void> release =
        start(
            () -> {
              Thread.sleep(held.toMillis());
              lock.close();
            });
    try {
      return call(waitsForChange ? mutations : withTimeout(held.dividedBy(2)));
    } finally {
      release.get();
    }
  }

  private List<Told> signalTheTool(String signal) throws Exception {
    String name = mutations.get(0).keepBackup() ? "trash" : verb.wireName();
    List<String> arguments =
        new ArrayList<>(List.of(name, "--json", "--yes", store.harness().value()));
    mutations.forEach(mutation -> arguments.add(mutation.session().orElseThrow()));
    mutations.get(0).title().ifPresent(arguments::add);
    Path output = Files.createTempFile(store.lab().home.resolveSibling("tmp"), "told", null);
    // A shell's background job starts with SIGINT ignored, and a JVM would then keep ignoring it.
    List<String> command =
        new ArrayList<>(List.of("/usr/bin/env", "--default-signal=INT", "setsid"));
    command.addAll(store.lab().cliCommand(arguments.toArray(String[]::new)));
    Callable<Boolean> moment = moment(usual.plusSeconds(1));
    Process tool =
        store
            .lab()
            .process(command)
            .redirectOutput(output.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    // Started ahead, since a change would be over before a new process could send a signal.
    Process signaller =
        store
            .lab()
            .process(
                List.of(
                    "/bin/sh",
                    "-c",
                    "read _ && kill -s $1 -- -$2",
                    "sh",
                    signal,
                    Long.toString(tool.pid())))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (OutputStream trigger = signaller.getOutputStream()) {
      awaitEither(moment, () -> !tool.isAlive());
      if (tool.isAlive()) {
        trigger.write('\n');
      }
    }
    signaller.waitFor();
    tool.waitFor();

    try {
      Lab.await("the doors of an ended caller to end", () -> orphans().isEmpty());
    } finally {
      Lab.kill(orphans());
    }
    return printed(output);
  }

  private List<Told> printed(Path output) throws IOException {
    // A signal that comes while the JVM starts makes that print an error of its own.
    String text =
        Files.readString(output)
            .replaceFirst("(?s)\\AError occurred during initialization of .*", "");
    Map<String, Told> byId = new HashMap<>();
    for (JsonNode line :
        text.substring(0, text.lastIndexOf('\n') + 1).lines().map(Lab::parse).toList()) {
      JsonNode error = line.path("error");
      byId.put(
          line.path("session").asText(),
          error.isMissingNode()
              ? new Told(null, null, line.toString())
              : new Told(
                  Effect.valueOf(error.path("effect").asText()),
                  Reason.valueOf(error.path("reason").asText()),
                  error.path("message").asText()));
    }
    return mutations.stream()
        .map(mutation -> byId.getOrDefault(mutation.session().orElseThrow(), Told.NOTHING))
        .toList();
  }

  /**
   * Makes a call, while another thread takes a step at the moment, or else once the call is over.
   */
  private List<Told> during(Step step, Callable<List<Told>> call) throws Exception {
    AtomicBoolean over = new AtomicBoolean();
    Callable<Boolean> moment = moment(usual);
    FutureTask<Void> fault =
        start(
            () -> {
              awaitEither(moment, over::get);
              step.run();
            });
    try {
      return call.call();
    } finally {
      over.set(true);
      while (!fault.isDone()) {
        Thread.onSpinWait();
      }
      Thread.interrupted();
      fault.get();
    }
  }

  private Callable<Boolean> moment(Duration span) throws Exception {
    SessionRef target = mutations.get(0).ref().orElseThrow();
    if (!waitsForChange || verb == SessionVerb.FORK) {
      return Deadline.after(part(span))::expired;
    }
    return verb == SessionVerb.RESTORE
        ? () -> store.stored(target) != HarnessFixture.Stored.ABSENT
        : store.changeOf(target);
  }

  private static void awaitEither(Callable<Boolean> moment, BooleanSupplier over) throws Exception {
    while (!over.getAsBoolean() && !moment.call()) {
      LockSupport.parkNanos(20_000);
    }
  }

  private Duration part(Duration whole) {
    return Duration.ofNanos(1 + (long) (whole.toNanos() * share));
  }

  private List<SessionMutation> withTimeout(Duration timeout) {
    return mutations.stream()
        .map(mutation -> mutation.toBuilder().timeout(timeout.plusNanos(1)).build())
        .toList();
  }

  private static FutureTask<Void> start(Step step) {
    FutureTask<Void> task =
        new FutureTask<>(
            () -> {
              step.run();
              return null;
            });
    new Thread(task, "fault").start();
    return task;
  }

  private static void killDoors() {
    Lab.kill(
        doors().stream()
            .flatMap(door -> Stream.concat(door.descendants(), Stream.of(door)))
            .toList());
  }

  /** Returns what the tool started in the throw-away home, and has outlived it. */
  private List<ProcessHandle> orphans() {
    Set<ProcessHandle> ours = ProcessHandle.current().descendants().collect(toSet());
    return ProcessHandle.allProcesses()
        .filter(process -> !ours.contains(process))
        .filter(this::worksInTheHome)
        .toList();
  }

  private boolean worksInTheHome(ProcessHandle process) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"))
          .startsWith(store.lab().home);
    } catch (IOException endedOrAnothers) {
      return false;
    }
  }

  private static boolean leadsAGroup(ProcessHandle process) {
    try {
      String status = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
      return status
          .substring(status.lastIndexOf(')'))
          .matches("(?s)\\) \\S \\d+ " + process.pid() + " .*");
    } catch (IOException ended) {
      return false;
    }
  }
}
