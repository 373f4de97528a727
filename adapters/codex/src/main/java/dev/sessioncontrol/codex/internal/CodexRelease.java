package dev.sessioncontrol.codex.internal;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the installed Codex can do. One whose version cannot be told is taken for a recent one. */
record CodexRelease(Program program, @Nullable Version version, boolean hasDaemon) {
  private static final Version ARCHIVE_COMMANDS = new Version(0, 136, 0);
  private static final Version DELETE = new Version(0, 140, 0);

  /**
   * Releases before this one were not all tried, so nothing that only it was seen to do is assumed.
   */
  private static final Version RECENT = new Version(0, 177, 0);

  void checkHas(SessionVerb verb) {
    if (verb == SessionVerb.DELETE && isBefore(DELETE)) {
      throw tooOld("delete", DELETE);
    }
  }

  void checkHasCommand(SessionVerb verb) {
    if (isBefore(ARCHIVE_COMMANDS)) {
      throw tooOld(verb.wireName() + " command", ARCHIVE_COMMANDS);
    }
  }

  /** Codex 0.140 takes the turn to end at, and copies the whole thread all the same. */
  void checkCutsForks() {
    if (isBefore(RECENT)) {
      throw tooOld("known way to fork a part of a thread", RECENT);
    }
  }

  /** Codex 0.140 imports, and does not say which thread it has made. */
  void checkImports() {
    if (isBefore(RECENT)) {
      throw tooOld("known import that can be verified", RECENT);
    }
  }

  /** Refuses a rollout in the newer format that a later release than this one has written. */
  void checkReads(RolloutHead rollout) {
    Version writer = requireNonNullElse(rollout.writtenBy(), RECENT);
    if (rollout.isPaginated() && isBefore(RECENT) && isBefore(writer)) {
      throw tooOld("known support for this thread's format", RECENT);
    }
  }

  Command appServer(CodexHome home) {
    return home.command(program, List.of("app-server"));
  }

  /** Returns whether the verb is certain to be applied to spawned children too. */
  boolean takesChildrenAlong(SessionVerb verb) {
    return verb != SessionVerb.RENAME && !(verb == SessionVerb.UNARCHIVE && isBefore(RECENT));
  }

  boolean locksItsThreads() {
    return !isBefore(RECENT);
  }

  /** Returns the arguments of {@code codex archive}, {@code unarchive} or {@code delete}. */
  List<String> arguments(SessionVerb verb, String id) {
    List<String> arguments = new ArrayList<>();
    if (hasDaemon) {
      // The shared daemon owns the locks of the threads that it runs, and would delete one
      // mid-turn.
      arguments.add("--no-daemon");
    }
    arguments.add(verb.wireName());
    if (verb == SessionVerb.DELETE) {
      arguments.add("--force");
    }
    arguments.addAll(List.of("--", id));
    return arguments;
  }

  private boolean isBefore(Version other) {
    return version != null && version.isBefore(other);
  }

  private SessionControlException tooOld(String what, Version since) {
    return SessionControlException.of(
        Reason.TOO_OLD,
        "Codex " + version + " has no " + what + ". Update it to " + since + " or later.");
  }
}
