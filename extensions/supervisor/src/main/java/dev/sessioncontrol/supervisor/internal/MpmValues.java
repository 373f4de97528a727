package dev.sessioncontrol.supervisor.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.ValueWriter;
import dev.sessioncontrol.server.MethodException;
import dev.sessioncontrol.supervisor.DiscoveryOutcome;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.PaneInput;
import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.ReapOutcome;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Origin;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The results and errors of the {@code mpm.*} methods. What is unset is written as null. */
final class MpmValues {
  private MpmValues() {}

  static JsonMap session(SupervisedSession session) {
    return JsonMap.of("id", session.id())
        .with("tmux_name", session.name())
        .with("status", Names.pascalCase(session.status()))
        .with("control", session.origin() == Origin.TMUX ? "Tmux" : "Pty")
        .with("origin", ValueWriter.word(session.origin()))
        .withOrNull("harness", session.harness())
        .withOrNull("project", session.project())
        .withOrNull("project_path", session.projectPath())
        .with("workdir", session.cwd().or(session::projectPath).or(session::project).orElse(""))
        .withOrNull("pid", session.pid())
        .with("active_delegations", session.activeDelegations())
        .with("created_at", time(session.createdAt()))
        .with("last_seen", time(session.lastSeen()))
        .withOrNull("paused_at", session.pausedAt().map(MpmValues::time))
        .withOrNull("pause_summary", session.pauseSummary());
  }

  static JsonMap sized(PaneOutput output, String level) {
    String text = level.equals("trim") ? Screen.trim(output.text()) : output.text();
    return JsonMap.of("output", text)
        .with("original_bytes", output.text().getBytes(UTF_8).length)
        .with("compressed_bytes", text.getBytes(UTF_8).length)
        .with("compress_level", level);
  }

  static JsonMap reaped(ReapOutcome reaped) {
    return JsonMap.of("removed", reaped.removed().size())
        .with("stopped", reaped.stopped().size())
        .with("skipped", reaped.skipped());
  }

  static JsonMap discovered(DiscoveryOutcome discovered) {
    return JsonMap.of("discovered", discovered.adopted().size())
        .withEach("sessions", discovered.adopted(), SupervisedSession::name)
        .withOrNull("skipped", discovered.skipped());
  }

  static JsonMap events(List<HookEvent> events) {
    return new JsonMap().withEach("events", events, MpmValues::event);
  }

  /** Reads a list of objects that each have one member, {@code key} or {@code text}. */
  static List<PaneInput> input(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(MpmValues::item).toList();
    }
    throw notInput();
  }

  private static PaneInput item(@Nullable Object value) {
    if (value instanceof Map<?, ?> item && item.size() == 1) {
      if (item.get("key") instanceof String name) {
        return PaneInput.key(name);
      }
      if (item.get("text") instanceof String text) {
        return PaneInput.text(text);
      }
    }
    throw notInput();
  }

  private static MethodException notInput() {
    return MethodException.badParams(
        "input must be a list of {\"key\": NAME} and {\"text\": TEXT}");
  }

  static MethodException error(SessionControlException error) {
    String text = error.getMessage();
    return switch (error.reason()) {
      case BAD_ARGUMENT, UNKNOWN_HARNESS -> MethodException.of(400, -32602, text);
      case NOT_FOUND -> MethodException.of(404, -32004, text);
      case BLOCKED, IN_USE -> MethodException.of(409, -32009, text);
      case NOT_INSTALLED -> MethodException.of(422, -32006, text);
      default -> MethodException.of(503, -32002, text);
    };
  }

  private static JsonMap event(HookEvent event) {
    return JsonMap.of("sequence", event.sequence())
        .with("session", event.session())
        .with("event", event.type().wireName())
        .with("at", time(event.time()))
        .withOrNull("payload", JsonValues.parseStored(event.payload()));
  }

  private static JsonMap time(Instant time) {
    return JsonMap.of("secs_since_epoch", time.getEpochSecond())
        .with("nanos_since_epoch", time.getNano());
  }
}
