package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Hands another harness's conversation to Codex's import. That reads only below {@code
 * ~/.claude/projects}, so Codex is run on its own home with a scratch {@code HOME}.
 */
final class ThreadImport extends ThreadCreation {
  private static final String METHOD = "externalAgentConfig/import";
  private static final String CLAUDE = ".claude";

  private final ForkSource source;
  private final Command command;
  private final Optional<Path> userHome;
  private final Path cwd;
  private boolean answerFirst;

  ThreadImport(
      Change<CodexHome> change,
      ForkSource source,
      CodexRelease release,
      Optional<Path> userHome,
      Supplier<ThreadNames> freshNames) {
    super(change, freshNames);
    release.checkImports();
    this.source = source;
    this.userHome = userHome;
    this.cwd = change.mutation().cwd().orElseThrow();
    // A "~" in the setting would lead into the scratch home, and so to a second index.
    String databases = toml(home.databaseFolder().toString(), release.program());
    this.command =
        home.command(release.program(), List.of("-c", "sqlite_home=" + databases, "app-server"));
  }

  /** Returns a TOML string. A batch file, such as npm's launcher, can be given no double quote. */
  private static String toml(String text, Program program) {
    return program.isBatchFile() && !text.contains("'''")
        ? "'''" + text + "'''"
        : Json.write(Json.object().textNode(text));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    if (!home.exists()) {
      throw SessionControlException.of(
          Reason.DOOR_FAILED, "Codex has no home at " + home.folder() + " yet. Run `codex` once.");
    }
    try (Stream<SessionEntry> messages = source.messages()) {
      answerFirst = ImportFile.check(messages);
    }
    if (answerFirst) {
      snapshot.notice(Notice.NOT_COPIED, "Codex leaves out the answer before the first prompt.");
    }
  }

  @Override
  protected Door door() {
    return Door.of(
        home.environment().narrate(command) + " with a scratch HOME: " + METHOD + thenNames(),
        (halfway, deadline) -> send(deadline));
  }

  private Receipt send(Deadline deadline) {
    try (ScratchHome scratch = ScratchHome.create()) {
      Path file;
      try (Stream<SessionEntry> messages = source.messages()) {
        file =
            scratch.write(
                CLAUDE + "/projects/handed-over/" + UUID.randomUUID() + ".jsonl",
                out -> ImportFile.write(messages, cwd, Instant.now(), out));
      }
      userHome.ifPresent(real -> mirror(real, scratch));
      Completion completion = new Completion();
      return Errand.run(
          change,
          inHome(scratch.folder()),
          completion,
          deadline,
          codex -> importFile(file, completion, codex));
    } catch (IOException e) {
      return Receipt.notSent(
          Reason.DOOR_FAILED, "Cannot write the file for the import: " + FileErrors.why(e) + ".");
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
  }

  /**
   * Links the user's other files into the scratch home, for a launcher or a setting that names one
   * by {@code ~}. Most need none, so where no link can be made the import is tried without.
   */
  private static void mirror(Path real, ScratchHome scratch) {
    try {
      for (Path entry : StoreFiles.entries(real)) {
        if (!StoreFiles.name(entry).equalsIgnoreCase(CLAUDE)) {
          scratch.link(StoreFiles.name(entry), entry);
        }
      }
    } catch (IOException | SessionControlException e) {
      Log.debug("Cannot link the user's files into a scratch home.", e);
    }
  }

  private Command inHome(Path scratch) {
    Map<String, String> environment = new HashMap<>(command.environment());
    environment.put("HOME", scratch.toString());
    environment.replace("USERPROFILE", scratch.toString());
    environment.remove("CLAUDE_CONFIG_DIR");
    return new Command(command.program(), command.arguments(), environment, command.folder());
  }

  private Receipt importFile(Path file, Completion completion, Errand codex) {
    ObjectNode params = Json.object();
    params
        .putArray("migrationItems")
        .addObject()
        .put("itemType", "SESSIONS")
        .put("description", "A conversation from " + source.row().ref().harness())
        .putObject("details")
        .putArray("sessions")
        .addObject()
        .put("path", file.toString())
        .put("cwd", cwd.toString());
    JsonNode reply = codex.call(METHOD, params);
    if (!reply.has("result")) {
      return refusals.ofReply(reply);
    }
    JsonNode result = codex.await(completion.params).at("/itemTypeResults/0");
    if (result.path("successes").isEmpty()) {
      return Receipt.refused(
          Reason.DOOR_FAILED,
          "Codex imported nothing. "
              + Refusals.ownWords(result.at("/failures/0/message").asText()));
    }
    return finish(result.at("/successes/0/target"), codex);
  }

  @Override
  boolean isAbridged() {
    return answerFirst;
  }

  /** Takes the notification that names the new thread. The reply only accepts the request. */
  private static final class Completion implements RpcHandler {
    private final CompletableFuture<JsonNode> params = new CompletableFuture<>();

    @Override
    public void onNotification(String method, JsonNode notified) {
      if (method.equals(METHOD + "/completed")) {
        params.complete(notified);
      }
    }
  }
}
