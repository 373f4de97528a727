package com.example.notes;

import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;

/** The door: one run of {@code notes}, with a look at the store before it and after. */
final class NotesAttempt implements Attempt {
  private final NotesStore store;
  private final SessionRef ref;
  private final String input;
  private final ProcessBuilder command;

  NotesAttempt(
      NotesStore store,
      Path program,
      Map<String, String> environment,
      SessionVerb verb,
      SessionMutation mutation) {
    this.store = store;
    this.ref = mutation.ref().orElseThrow();
    this.input = mutation.title().orElse("");
    this.command =
        new ProcessBuilder(program.toString(), verb.wireName(), ref.id())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    command.environment().clear();
    command.environment().putAll(environment);
    // The command must change the very store that is read back.
    command.environment().put("NOTES_HOME", store.home().toString());
  }

  @Override
  public String lockKey() {
    return store.home().toString();
  }

  @Override
  public String ran() {
    return String.join(" ", command.command());
  }

  @Override
  public Snapshot before(Deadline deadline) {
    return observe();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    Process process;
    try {
      process = command.start();
    } catch (IOException e) {
      return Receipt.notSent(Reason.NOT_INSTALLED, "Cannot start notes: " + e.getMessage());
    }
    try {
      sendInput(process);
      int status = deadline.await(process.onExit(), "waiting for notes").exitValue();
      return status == 0
          ? Receipt.ok()
          : Receipt.refused(Reason.DOOR_FAILED, "notes ended with status " + status + ".");
    } catch (SessionControlException e) {
      return Receipt.lost(e);
    } catch (ExecutionException e) {
      return Receipt.lost(Reason.DOOR_FAILED, "Cannot wait for notes: " + e.getCause());
    } finally {
      end(process);
    }
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    return observe();
  }

  private Snapshot observe() {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    store.observe(ref).ifPresent(snapshot::add);
    return snapshot.build();
  }

  private void sendInput(Process process) {
    // A title is smaller than a pipe's buffer, so this cannot block.
    try (OutputStream stream = process.getOutputStream()) {
      stream.write(input.getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      // It ended without reading, and its status says how.
    }
  }

  private static void end(Process process) {
    // Listed first, since an orphan is nobody's descendant.
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    // The store is read back next, so the command must have stopped changing it.
    process.onExit().join();
  }
}
