package dev.sessioncontrol.core.internal;

import static dev.sessioncontrol.SessionVerb.ARCHIVE;
import static dev.sessioncontrol.SessionVerb.DELETE;
import static dev.sessioncontrol.SessionVerb.FORK;
import static dev.sessioncontrol.SessionVerb.NEW;
import static dev.sessioncontrol.SessionVerb.RENAME;
import static dev.sessioncontrol.SessionVerb.RESET;
import static dev.sessioncontrol.SessionVerb.RESTORE;
import static dev.sessioncontrol.SessionVerb.UNARCHIVE;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionDoor.Kind;
import dev.sessioncontrol.SessionDoor.Need;
import dev.sessioncontrol.SessionVerb;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The doors of the built-in harnesses, best first. This is all that core knows of any of them. */
final class DoorTable {
  /** The doors of one verb, or the reason that there are none and what to do instead. */
  record Cell(List<SessionDoor> doors, String refusal) {}

  private static final SessionDoor CLI = SessionDoor.of(Kind.CLI, Need.PROGRAM);
  private static final SessionDoor PROGRAM_RPC = SessionDoor.of(Kind.RPC, Need.PROGRAM);
  private static final SessionDoor GATEWAY_RPC = SessionDoor.of(Kind.RPC, Need.ENDPOINT);
  private static final SessionDoor HTTP = SessionDoor.of(Kind.HTTP, Need.ENDPOINT);
  private static final SessionDoor OWN_SERVER = SessionDoor.of(Kind.HTTP, Need.PROGRAM);
  private static final SessionDoor DAEMON = SessionDoor.of(Kind.DAEMON, Need.SURFACE);
  private static final SessionDoor STORE = SessionDoor.of(Kind.STORE);
  private static final SessionDoor LIVE_NEW = SessionDoor.live("/new");
  private static final SessionDoor LIVE_RESET = SessionDoor.live("/reset");

  private static final String LIVE_START =
      " A program can open one and talk to it with `SessionControl.start`, or with the server's"
          + " `runtimes.start`.";

  private static final List<Row> ROWS =
      List.of(
          new Row(HarnessId.CODEX)
              .startedLiveOrByRunning("codex", NEW, RESET)
              .open(List.of(CLI, PROGRAM_RPC), ARCHIVE, UNARCHIVE, DELETE)
              .open(List.of(PROGRAM_RPC), RENAME, FORK, RESTORE),
          new Row(HarnessId.OPENCODE)
              .open(List.of(HTTP), NEW, ARCHIVE, UNARCHIVE, DELETE, RENAME)
              .open(List.of(HTTP, CLI), FORK, RESTORE)
              .startedLiveOrByRunning("opencode", RESET),
          new Row(HarnessId.HERMES)
              .refuse(
                  "Its ACP door sends /new to the model as prose, which starts nothing. Run"
                      + " `hermes` for a fresh conversation, or use reset."
                      + LIVE_START,
                  NEW)
              .open(List.of(LIVE_RESET), RESET)
              .open(List.of(HTTP), ARCHIVE, UNARCHIVE, FORK, RESTORE)
              .open(List.of(CLI), DELETE, RENAME),
          new Row(HarnessId.OPENCLAW)
              .open(List.of(LIVE_NEW, GATEWAY_RPC), NEW)
              .open(List.of(LIVE_RESET, GATEWAY_RPC), RESET)
              .open(List.of(GATEWAY_RPC), ARCHIVE, UNARCHIVE, DELETE, RENAME, FORK)
              .refuse(
                  "OpenClaw has no import, and this library writes no row into another program's"
                      + " database. Its backup can be read and exported.",
                  RESTORE),
          new Row(HarnessId.ORCHESTRATOR)
              .open(List.of(DAEMON), NEW, RESET)
              .refuse(
                  "A binding only ends, by new or reset. Its transcript belongs to the worker"
                      + " harness that its row names: act on that.",
                  ARCHIVE,
                  UNARCHIVE,
                  DELETE,
                  RENAME,
                  FORK,
                  RESTORE),
          new Row(HarnessId.SUPERCODE)
              .startedByRunning("supercode", NEW, RESET)
              .open(List.of(STORE), ARCHIVE, UNARCHIVE, DELETE, RENAME, FORK, RESTORE),
          new Row(HarnessId.CLAUDE_CODE)
              .startedByRunning("claude", NEW, RESET)
              .open(List.of(PROGRAM_RPC), ARCHIVE, UNARCHIVE, DELETE)
              .open(List.of(PROGRAM_RPC, CLI), RENAME)
              .open(List.of(CLI), FORK)
              .open(List.of(STORE), RESTORE),
          new Row(HarnessId.GEMINI)
              .startedLiveOrByRunning("gemini", NEW, RESET)
              .refuse(
                  "Gemini CLI has no archive. Keep the conversation, or delete it.",
                  ARCHIVE,
                  UNARCHIVE)
              .open(List.of(CLI), DELETE, FORK)
              .open(List.of(STORE), RESTORE)
              .refuse("Gemini CLI writes its own titles, and has no way to set one.", RENAME),
          new Row(HarnessId.PI)
              .startedByRunning("pi", NEW, RESET)
              .refuse("pi has no archive. Rename the conversation to mark it.", ARCHIVE, UNARCHIVE)
              .refuse(
                  "Only pi's picker deletes, and this library does not remove another program's"
                      + " files. Run `pi --resume` and press Ctrl+D.",
                  DELETE)
              .open(List.of(PROGRAM_RPC), RENAME, FORK)
              .open(List.of(STORE), RESTORE),
          new Row(HarnessId.GOOSE)
              .startedLiveOrByRunning("goose session", NEW, RESET)
              .open(List.of(PROGRAM_RPC), ARCHIVE, UNARCHIVE, DELETE, RENAME)
              .open(List.of(CLI), FORK, RESTORE),
          new Row(HarnessId.GROK)
              .startedLiveOrByRunning("grok", NEW, RESET)
              .refuse(
                  "Grok has no archive. Rename the conversation to mark it, or delete it.",
                  ARCHIVE,
                  UNARCHIVE)
              .open(List.of(CLI), DELETE)
              .open(List.of(PROGRAM_RPC), RENAME, FORK)
              .open(List.of(STORE), RESTORE),
          new Row(HarnessId.COPILOT)
              .startedLiveOrByRunning("copilot", NEW, RESET)
              .refuse(
                  "Copilot CLI has no archive. Rename the conversation to mark it, or delete it.",
                  ARCHIVE,
                  UNARCHIVE)
              .open(List.of(PROGRAM_RPC), DELETE, RENAME, FORK)
              .open(List.of(STORE), RESTORE),
          new Row(HarnessId.CLINE)
              .startedLiveOrByRunning("cline", NEW, RESET)
              .refuse(
                  "Cline has no archive. Rename the conversation to mark it, or delete it.",
                  ARCHIVE,
                  UNARCHIVE)
              .open(List.of(CLI), DELETE, RENAME)
              .refuse(
                  "Cline forks only in its terminal. Resume the conversation, and type /fork.",
                  FORK)
              .open(List.of(STORE), RESTORE),
          new Row(HarnessId.KILO)
              .open(List.of(HTTP), NEW, ARCHIVE, UNARCHIVE, DELETE, RENAME)
              .open(List.of(HTTP, CLI), FORK, RESTORE)
              .startedLiveOrByRunning("kilo", RESET),
          new Row(HarnessId.QWEN)
              .startedLiveOrByRunning("qwen", NEW, RESET)
              .open(List.of(OWN_SERVER), ARCHIVE, UNARCHIVE)
              .open(List.of(PROGRAM_RPC), DELETE, RENAME)
              .open(List.of(CLI), FORK)
              .open(List.of(STORE), RESTORE),
          new Row(HarnessId.KIMI)
              .startedLiveOrByRunning("kimi", NEW, RESET)
              .open(List.of(OWN_SERVER), ARCHIVE, UNARCHIVE, RENAME, FORK)
              .open(List.of(PROGRAM_RPC), DELETE)
              .open(List.of(STORE), RESTORE),
          new Row(HarnessId.VIBE)
              .startedLiveOrByRunning("vibe", NEW, RESET)
              .open(List.of(PROGRAM_RPC), ARCHIVE, UNARCHIVE, DELETE, RENAME, FORK)
              .open(List.of(STORE), RESTORE));

  private DoorTable() {}

  static Optional<Cell> cell(HarnessId harness, SessionVerb verb) {
    return ROWS.stream()
        .filter(row -> row.harness.equals(harness))
        .findAny()
        .map(row -> row.cells.get(verb));
  }

  private record Row(HarnessId harness, Map<SessionVerb, Cell> cells) {
    Row(HarnessId harness) {
      this(harness, new EnumMap<>(SessionVerb.class));
    }

    Row open(List<SessionDoor> doors, SessionVerb... verbs) {
      return put(new Cell(doors, ""), verbs);
    }

    Row refuse(String refusal, SessionVerb... verbs) {
      return put(new Cell(List.of(), refusal), verbs);
    }

    Row startedByRunning(String command, SessionVerb... verbs) {
      return refuse(newRun(command), verbs);
    }

    /** Does the same for a harness whose adapter can also start its agent. */
    Row startedLiveOrByRunning(String command, SessionVerb... verbs) {
      return refuse(newRun(command) + LIVE_START, verbs);
    }

    private static String newRun(String command) {
      return "A fresh conversation is a new run of the harness: start `" + command + "`.";
    }

    private Row put(Cell cell, SessionVerb... verbs) {
      Stream.of(verbs).forEach(verb -> cells.put(verb, cell));
      return this;
    }
  }
}
