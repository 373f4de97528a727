package dev.sessioncontrol.qwen.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A conversation's file: {@code <project>/chats/<id>.jsonl}, or the same in {@code chats/archive}.
 */
record Chat(Path file, BasicFileAttributes attributes) {
  static final String CHATS = "chats";
  static final String ARCHIVE = "archive";
  static final String EXTENSION = ".jsonl";

  /** What lies beside a conversation's file, and moves and goes with it. */
  static final List<String> SIDE_FILES = List.of(".worktree.json", ".pr.json", ".ledger.jsonl");

  /** Returns the conversation in a file, or nothing if it is absent or is not named as one. */
  static Optional<Chat> at(Path file) {
    return StoreFiles.name(file).endsWith(EXTENSION) && Refs.isUuid(idOf(file))
        ? StoreFiles.stat(file).map(attributes -> new Chat(file, attributes))
        : Optional.empty();
  }

  /** Returns a project's folder of active conversations, and that of archived ones. */
  static List<Path> foldersOf(Path project) {
    return List.of(project.resolve(CHATS), project.resolve(CHATS).resolve(ARCHIVE));
  }

  static Trace traceOf(Path file) {
    return Trace.flag(StoreFiles.name(file), requireNonNull(file.getParent()).endsWith(ARCHIVE));
  }

  String id() {
    return idOf(file);
  }

  SessionRef ref() {
    return SessionRef.of(HarnessId.QWEN, id());
  }

  SortKey key() {
    return SortKey.of(StoreFiles.modified(attributes), ref());
  }

  Path folder() {
    return requireNonNull(file.getParent());
  }

  boolean isArchived() {
    return folder().endsWith(ARCHIVE);
  }

  Path project() {
    return folder().resolve(isArchived() ? "../.." : "..").normalize();
  }

  Path subagents() {
    return project().resolve("subagents").resolve(id());
  }

  /** Returns the side files that are there, in the archive or out of it. */
  List<Path> sideFiles() {
    return foldersOf(project()).stream()
        .flatMap(folder -> SIDE_FILES.stream().map(ending -> folder.resolve(id() + ending)))
        .filter(StoreFiles::exists)
        .toList();
  }

  /** Returns what the last terminal that had it open noted. That outlives the terminal. */
  JsonNode terminalNote() {
    return Json.parse(
        StoreFiles.readSettings(project().resolve(CHATS).resolve(id() + ".runtime.json")));
  }

  /**
   * Returns the working folder from which Qwen Code finds it. That is where it began, unless that
   * was a worktree or it has moved since.
   */
  Path workspace(SessionRow row) {
    String cwd = row.cwd().orElse("");
    String aboveWorktree =
        cwd.replaceFirst("(?s)(.+)[/\\\\]\\.qwen[/\\\\]worktrees[/\\\\].*", "$1");
    return Stream.of(cwd, aboveWorktree, terminalNote().path("work_dir").asText())
        .filter(folder -> slug(folder).equalsIgnoreCase(StoreFiles.name(project())))
        .findFirst()
        .map(StoreFiles::path)
        .filter(Path::isAbsolute)
        .orElseThrow(
            () ->
                SessionControlException.of(
                    Reason.NO_DOOR,
                    "%s is not in the project of its working folder, so Qwen Code cannot find it."
                        .formatted(file)));
  }

  /** Does the same for a door that runs in that folder, and so follows any link to it. */
  Path existingWorkspace(SessionRow row) {
    Path workspace = workspace(row);
    if (!Files.isDirectory(workspace) || !Folders.real(workspace).equals(workspace)) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "Qwen Code does this only in the conversation's own folder, and %s is gone or has become a link. An empty folder there will do."
              .formatted(workspace));
    }
    return workspace;
  }

  void checkIsActive() {
    if (isArchived()) {
      throw SessionControlException.of(
          Reason.BLOCKED, "Qwen Code does not open an archived conversation. Unarchive it first.");
    }
  }

  private static String idOf(Path file) {
    String name = StoreFiles.name(file);
    return name.substring(0, name.length() - EXTENSION.length());
  }

  /** JavaScript sees two characters in one that is beyond 16 bits. */
  private static String slug(String folder) {
    return folder.replaceAll("[\\x{10000}-\\x{10FFFF}]", "--").replaceAll("[^a-zA-Z0-9]", "-");
  }
}
