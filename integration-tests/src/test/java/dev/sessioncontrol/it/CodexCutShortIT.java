package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The CLI jar is cut short while real Codex has moved a rollout and waits for a locked index, which
 * it does for about 15 seconds before it moves the file back. Both doors are tried at once: one id
 * goes to the command, and a batch to the app-server.
 */
class CodexCutShortIT {
  /** A jar, in a process group of its own, that archives some threads. */
  private record Job(List<SessionRef> threads, Process jar, Path output) {}

  @AutoClose private RealCodex codex;
  @AutoClose private Connection lock;
  private SessionRef single;
  private SessionRef firstOfBatch;
  private SessionRef secondOfBatch;

  /** With this as its other item, a batch has one request in flight, so it is known which moves. */
  private SessionRef archivedAlready;

  private final List<Job> jobs = new ArrayList<>();
  private final List<ProcessHandle> doors = new ArrayList<>();

  @BeforeEach
  void lockTheIndex(@TempDir Path folder) throws Exception {
    codex = new RealCodex(folder, RealCodex.CURRENT);
    single = codex.create("single");
    firstOfBatch = codex.create("first");
    secondOfBatch = codex.create("second");
    archivedAlready = codex.create("third");
    codex.lab.run(codex.program, "archive", "--", archivedAlready.id()).succeeded();
    lock = DriverManager.getConnection("jdbc:sqlite:" + codex.index());
    try (Statement statement = lock.createStatement()) {
      statement.execute("BEGIN IMMEDIATE");
    }
  }

  @AfterEach
  void endWhatIsLeft() {
    jobs.forEach(job -> Lab.stop(job.jar));
    Lab.kill(doors);
  }

  @Test
  void aTimeoutOnALockedIndexLetsCodexRollBack() throws Exception {
    start("12s", single);
    start("12s", firstOfBatch, archivedAlready);
    awaitHalfway();
    awaitRollBackOf(single);
    awaitRollBackOf(firstOfBatch);

    lock.close();

    for (Job job : jobs) {
      assertThat(job.jar.waitFor()).isOne();
      assertThat(Files.readString(job.output)).doesNotContain("mv -n");
    }
    assertARepeatWorks();
  }

  @Test
  void ctrlCLetsCodexFinishOnceTheIndexIsFree() throws Exception {
    startBothAndSignal("INT", secondOfBatch);
    // Longer than a door that has done nothing is given.
    Thread.sleep(2500);
    lock.close();

    for (Job job : jobs) {
      job.jar.waitFor();
      assertThat(job.threads).anyMatch(this::isMoved);
      // The items of a batch overlap, so its other one may or may not have been sent.
      for (SessionRef thread : job.threads) {
        boolean isReported = Files.readString(job.output).contains("archived " + thread);
        assertThat(codex.stored(thread)).isEqualTo(isReported ? Stored.ARCHIVED : Stored.ACTIVE);
      }
    }
    assertARepeatWorks();
  }

  @Test
  void ctrlCOnALockThatOutlastsTheJarLeavesCodexToRollBack() throws Exception {
    startBothAndSignal("INT", archivedAlready);

    for (Job job : jobs) {
      job.jar.waitFor();
      // On a slow machine Codex may have given up before the jar did.
      assertThat(Files.readString(job.output))
          .containsAnyOf("left to finish or undo it", "nothing was changed")
          .doesNotContain("mv -n");
      awaitRollBackOf(job.threads.get(0));
    }
    assertARepeatWorks();
  }

  @Test
  void aCodexWhoseJarWasKilledIsSaidToBeAtWorkAndFinishes() throws Exception {
    startBothAndSignal("KILL", archivedAlready);
    try (SessionControl control = codex.open()) {
      assertThat(control.list(SessionQuery.builder().build()).problems())
          .hasSize(2)
          .allSatisfy(
              problem -> assertThat(problem.message()).contains("at work").doesNotContain("mv -n"));
      assertThat(control.plan(SessionVerb.ARCHIVE, SessionMutation.of(single)).warnings())
          .satisfiesExactly(
              held -> assertThat(held).contains("has it open"),
              torn -> assertThat(torn).contains("at work"));
    }
    lock.close();

    awaitTheEndOfTheDoors();
    assertThat(codex.stored(single)).isEqualTo(Stored.ARCHIVED);
    assertThat(codex.stored(firstOfBatch)).isEqualTo(Stored.ARCHIVED);
  }

  private void startBothAndSignal(String signal, SessionRef lastOfBatch) throws Exception {
    start("90s", single);
    start("90s", firstOfBatch, lastOfBatch);
    awaitHalfway();
    for (Job job : jobs) {
      codex
          .lab
          .run(Path.of("/bin/sh"), "-c", "kill -s $0 -- -$1", signal, "" + job.jar.pid())
          .succeeded();
    }
  }

  /** A build that runs in the background has SIGINT ignored, which {@code env} undoes. */
  private void start(String timeout, SessionRef... threads) throws IOException {
    List<String> command = new ArrayList<>(List.of("setsid", "env", "--default-signal=INT"));
    command.addAll(codex.lab.cliCommand("--timeout", timeout, "archive", "codex"));
    List.of(threads).forEach(thread -> command.add(thread.id()));
    Path output = codex.lab.home.resolveSibling(threads[0].id());
    Process jar =
        codex
            .lab
            .process(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    jobs.add(new Job(List.of(threads), jar, output));
  }

  private void awaitHalfway() throws Exception {
    for (Job job : jobs) {
      Lab.await(
          "Codex to move the rollout",
          () ->
              !job.jar.isAlive()
                  || job.threads.stream()
                      .anyMatch(thread -> !thread.equals(archivedAlready) && isMoved(thread)));
      assertThat(job.jar.isAlive()).as(Files.readString(job.output)).isTrue();
      doors.addAll(job.jar.descendants().toList());
    }
  }

  private void awaitRollBackOf(SessionRef thread) throws Exception {
    Lab.await(
        "Codex to give up",
        () -> !isMoved(thread) || doors.stream().noneMatch(RunningProcess::runs));
    assertThat(isMoved(thread)).as("whether the rollout is left in the archive").isFalse();
  }

  /** One look, at one folder: a walk could miss a file that is being moved. */
  private boolean isMoved(SessionRef thread) {
    String[] names = codex.home.resolve("archived_sessions").toFile().list();
    return names != null && String.join(" ", names).contains(thread.id());
  }

  private void awaitTheEndOfTheDoors() throws Exception {
    Lab.await("Codex to end by itself", () -> doors.stream().noneMatch(RunningProcess::runs));
  }

  private void assertARepeatWorks() throws Exception {
    lock.close();
    awaitTheEndOfTheDoors();
    try (SessionControl control = codex.open()) {
      for (SessionRef thread : List.of(single, firstOfBatch, secondOfBatch)) {
        control.archive(thread);
        assertThat(codex.stored(thread)).isEqualTo(Stored.ARCHIVED);
      }
    }
  }
}
