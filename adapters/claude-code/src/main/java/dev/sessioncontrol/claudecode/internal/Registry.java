package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The running Claude Codes, each of which names its conversation in {@code <pid>.json}. */
final class Registry {
  private static final Pattern ENTRY = Pattern.compile("(\\d{1,18})\\.json");
  private static final int LARGEST_ENTRY = 64 * 1024;
  private static final Duration LONGEST_TURN = Duration.ofDays(1);

  private static final Set<String> IN_A_TURN = Set.of("busy", "waiting");

  private Registry() {}

  /**
   * A conversation is busy for as long as a process has it open, even between turns: one that is
   * deleted then goes on, and saves nothing.
   */
  static Activity activity(ClaudeCodeHome home, String id) {
    return activity(home, id, entry -> true);
  }

  /** Does the same for a reader, which a process that waits for a prompt does not disturb. */
  static Activity turn(ClaudeCodeHome home, String id) {
    return activity(home, id, entry -> !entry.path("status").asText().equals("idle"));
  }

  private static Activity activity(ClaudeCodeHome home, String id, Predicate<JsonNode> counts) {
    try {
      if (!StoreFiles.exists(home.registry())) {
        return Activity.UNKNOWN;
      }
      List<Activity> all =
          StoreFiles.entries(home.registry()).stream()
              .map(file -> activity(file, id, counts))
              .toList();
      return Stream.of(Activity.BUSY, Activity.UNKNOWN)
          .filter(all::contains)
          .findFirst()
          .orElse(Activity.IDLE);
    } catch (SessionControlException e) {
      return Activity.UNKNOWN;
    }
  }

  private static Activity activity(Path file, String id, Predicate<JsonNode> counts) {
    Matcher name = ENTRY.matcher(StoreFiles.name(file));
    if (!name.matches()) {
      return Activity.IDLE;
    }
    long pid = Long.parseLong(name.group(1));
    JsonNode entry = Json.parse(textOrEmpty(file));
    String open = Json.text(entry.path("sessionId"));
    if (open == null) {
      return (isRunning(pid, entry) || isOutOfSight(entry)) ? Activity.UNKNOWN : Activity.IDLE;
    }
    if (!open.equalsIgnoreCase(id) || !counts.test(entry)) {
      return Activity.IDLE;
    }
    if (isOutOfSight(entry)) {
      return IN_A_TURN.contains(entry.path("status").asText()) && isRecent(file)
          ? Activity.BUSY
          : Activity.UNKNOWN;
    }
    return isRunning(pid, entry) ? Activity.BUSY : Activity.IDLE;
  }

  /** A container that was stopped in the middle of a turn leaves a file that says so for ever. */
  private static boolean isRecent(Path file) {
    return StoreFiles.stat(file)
        .map(StoreFiles::modified)
        .filter(Instant.now().minus(LONGEST_TURN)::isBefore)
        .isPresent();
  }

  /** A process that was killed leaves its file, and another may have its number by now. */
  private static boolean isRunning(long pid, JsonNode entry) {
    String ticks = entry.path("procStart").asText();
    // Ticks since the boot are exact, and hold when the clock is set.
    return RunningProcess.of(pid)
        .flatMap(RunningProcess::startTicks)
        .filter(actual -> ticks.matches("\\d+"))
        .map(ticks::equals)
        .orElseGet(() -> RunningProcess.stillRuns(pid, Json.time(entry.path("startedAt"))));
  }

  /** A number from a container or machine that shares this home says nothing of processes here. */
  private static boolean isOutOfSight(JsonNode entry) {
    String domain = entry.path("pidDomain").asText();
    return !domain.isEmpty() && !domain.equalsIgnoreCase(ownDomain());
  }

  /** Returns what Claude Code would write here, which is empty if that cannot be told. */
  private static String ownDomain() {
    try {
      return switch (Platform.current()) {
        case MAC -> "darwin";
        case WINDOWS -> "win32:" + InetAddress.getLocalHost().getHostName();
        case UNIX -> RunningProcess.current().pidNamespace().map(Registry::linuxDomain).orElse("");
      };
    } catch (IOException e) {
      return "";
    }
  }

  /** The first namespace has one number on every Linux machine, so the machine's id is added. */
  private static String linuxDomain(String namespace) {
    return "linux:" + textOrEmpty(Path.of("/etc/machine-id")).strip() + ":" + namespace;
  }

  /** One file that cannot be read must not hide what the others say. */
  private static String textOrEmpty(Path file) {
    try {
      return StoreFiles.readText(file, LARGEST_ENTRY).orElse("");
    } catch (SessionControlException e) {
      return "";
    }
  }
}
