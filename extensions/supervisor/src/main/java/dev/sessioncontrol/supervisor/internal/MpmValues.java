package dev.sessioncontrol.supervisor.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.server.MethodException;
import dev.sessioncontrol.supervisor.DiscoveryOutcome;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.ReapOutcome;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Origin;
import dev.sessioncontrol.support.internal.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The results and errors of the {@code mpm.*} methods. What is unset is written as null. */
final class MpmValues {
  private MpmValues() {}

  static Map<String, @Nullable Object> object(@Nullable Object... keysAndValues) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put(String.valueOf(keysAndValues[i]), keysAndValues[i + 1]);
    }
    return object;
  }

  static Object session(SupervisedSession session) {
    Map<String, @Nullable Object> record = object("id", session.id().toString());
    record.put("tmux_name", session.name());
    record.put("status", Names.pascalCase(session.status()));
    record.put("control", session.origin() == Origin.TMUX ? "Tmux" : "Pty");
    record.put("origin", lowerCase(session.origin()));
    record.put("harness", session.harness().map(HarnessId::value).orElse(null));
    record.put("project", session.project().orElse(null));
    record.put("project_path", session.projectPath().orElse(null));
    record.put("workdir", session.cwd().or(session::projectPath).or(session::project).orElse(""));
    record.put("pid", session.pid().orElse(null));
    record.put("active_delegations", session.activeDelegations());
    record.put("created_at", time(session.createdAt()));
    record.put("last_seen", time(session.lastSeen()));
    record.put("paused_at", session.pausedAt().map(MpmValues::time).orElse(null));
    record.put("pause_summary", session.pauseSummary().orElse(null));
    return record;
  }

  static Map<String, @Nullable Object> sized(PaneOutput output, String level) {
    String text = level.equals("trim") ? Screen.trim(output.text()) : output.text();
    Map<String, @Nullable Object> result = object("output", text);
    result.put("original_bytes", output.text().getBytes(UTF_8).length);
    result.put("compressed_bytes", text.getBytes(UTF_8).length);
    result.put("compress_level", level);
    return result;
  }

  static Object reaped(ReapOutcome reaped) {
    Map<String, @Nullable Object> result =
        object("removed", reaped.removed().size(), "stopped", reaped.stopped().size());
    reaped.skipped().ifPresent(why -> result.put("skipped", why));
    return result;
  }

  static Object discovered(DiscoveryOutcome discovered) {
    Map<String, @Nullable Object> result = object("discovered", discovered.adopted().size());
    result.put("sessions", discovered.adopted().stream().map(SupervisedSession::name).toList());
    result.put("skipped", discovered.skipped().orElse(null));
    return result;
  }

  static Object events(List<HookEvent> events) {
    return Map.of("events", events.stream().map(MpmValues::event).toList());
  }

  static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** Writes a param of maps, lists and scalars as JSON. */
  static String json(@Nullable Object value) {
    return Json.write(tree(value));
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

  private static Object event(HookEvent event) {
    Map<String, @Nullable Object> result = object("sequence", event.sequence());
    result.put("session", event.session().toString());
    result.put("event", event.type().wireName());
    result.put("at", time(event.time()));
    result.put("payload", plain(Json.parse(event.payload())));
    return result;
  }

  private static Object time(Instant time) {
    return object("secs_since_epoch", time.getEpochSecond(), "nanos_since_epoch", time.getNano());
  }

  private static JsonNode tree(@Nullable Object value) {
    if (value instanceof Map<?, ?> members) {
      ObjectNode object = Json.object();
      members.forEach((key, member) -> object.set(String.valueOf(key), tree(member)));
      return object;
    }
    if (value instanceof Collection<?> items) {
      return JsonNodeFactory.instance
          .arrayNode()
          .addAll(items.stream().map(MpmValues::tree).toList());
    }
    return value instanceof String text
        ? JsonNodeFactory.instance.textNode(text)
        : Json.parse(String.valueOf(value));
  }

  private static @Nullable Object plain(JsonNode node) {
    return switch (node.getNodeType()) {
      case OBJECT -> {
        Map<String, @Nullable Object> members = object();
        node.forEachEntry((key, member) -> members.put(key, plain(member)));
        yield members;
      }
      case ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        node.forEach(item -> items.add(plain(item)));
        yield items;
      }
      case STRING -> node.textValue();
      case NUMBER -> node.numberValue();
      case BOOLEAN -> node.booleanValue();
      default -> null;
    };
  }
}
