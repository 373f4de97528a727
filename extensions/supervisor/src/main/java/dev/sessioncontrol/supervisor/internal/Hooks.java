package dev.sessioncontrol.supervisor.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.HookType;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import dev.sessioncontrol.supervisor.internal.LaunchTable.Launch;
import dev.sessioncontrol.support.internal.Json;
import java.time.Instant;
import java.util.UUID;

/** Stores hook events, and updates the status of their sessions from them. */
record Hooks(Database database, Authority authority) {
  static final int LONGEST_PAYLOAD = 65_536;

  HookEvent ingest(UUID id, HookType type, String payload) {
    if (payload.length() > LONGEST_PAYLOAD) {
      throw Checks.badArgument("payload may have at most " + LONGEST_PAYLOAD + " characters.");
    }
    JsonNode parsed = Json.parse(payload);
    Checks.require(!parsed.isMissingNode(), "payload is not JSON.");
    return database.get(
        store -> {
          if (type == HookType.SESSION_START && store.sessions().find(id).isEmpty()) {
            SupervisedSession.Builder session =
                SupervisedSession.builder(id, Names.derived(id, null), Instant.now());
            store.sessions().save(session.cwd(Json.text(parsed.path("cwd"))));
          }
          return append(store, id, type, parsed);
        });
  }

  /** Stores a report that came with a launch's token, and marks that launch as attested. */
  void report(Launch launch, HookReport report) {
    if (!launch.paneKeys().contains(report.paneKey())) {
      // The token came from another pane, so it has leaked and no longer tells who is calling.
      // That other pane's own launch stays valid.
      authority.retire(launch.id());
      return;
    }
    database.run(
        store -> {
          if (authority.isLeased(launch.id())) {
            store.launches().attest(launch.id());
            append(store, launch.id(), report.type(), Json.parse(report.payload()));
          }
        });
  }

  private static HookEvent append(Transaction store, UUID id, HookType type, JsonNode payload) {
    Instant now = Instant.now();
    SupervisedSession known = store.sessions().find(id).map(Registered::session).orElse(null);
    if (known != null) {
      SupervisedSession.Builder after =
          known.toBuilder()
              .status(statusAfter(known.status(), type, payload))
              .activeDelegations(delegationsAfter(known.activeDelegations(), type));
      store.sessions().save(after.lastSeen(now));
    }
    return store.events().append(id, type, now, Tokens.redact(Json.write(payload)));
  }

  private static Status statusAfter(Status status, HookType type, JsonNode payload) {
    if (status == Status.PAUSED || status == Status.STOPPED) {
      return status;
    }
    return type == HookType.NOTIFICATION
            && payload.path("notification_type").asText().equals("permission_prompt")
        ? Status.AWAITING_APPROVAL
        : Status.ACTIVE;
  }

  private static int delegationsAfter(int count, HookType type) {
    return switch (type) {
      case SUBAGENT_START -> count + 1;
      case SUBAGENT_STOP, SUBAGENT_STOP_FAILURE -> Math.max(0, count - 1);
      case SESSION_END -> 0;
      default -> count;
    };
  }
}
