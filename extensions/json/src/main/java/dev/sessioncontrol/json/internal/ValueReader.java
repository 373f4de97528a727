package dev.sessioncontrol.json.internal;

import static java.util.stream.Collectors.toMap;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import java.util.List;
import java.util.Optional;

/**
 * Reads what {@link ValueWriter} writes. Keys that it does not know are passed over, so that a
 * newer writer can add some.
 */
public final class ValueReader {
  private ValueReader() {}

  public static SessionRef ref(JsonObject json) {
    return ref(json, "id");
  }

  /** Reads {@code harness}, {@code profile} and the id under the given key. */
  public static SessionRef ref(JsonObject json, String idKey) {
    return SessionRef.of(
        harnessId(json), json.text(idKey), json.optionalText("profile").orElse(null));
  }

  public static SessionRow row(JsonObject json) {
    SessionRef ref = ref(json);
    return SessionRow.builder(ref, json.time("updated_at"))
        .title(json.optionalText("title").orElse(null))
        .cwd(json.optionalText("cwd").orElse(null))
        .createdAt(json.optionalTime("created_at").orElse(null))
        .archived(json.flag("archived"))
        .parent(
            json.optionalObject("parent_ref")
                .map(ValueReader::ref)
                .or(() -> json.optionalText("parent_id").map(id -> beside(ref, id)))
                .orElse(null))
        .pinned(json.optionalFlag("pinned").orElse(null))
        .sizeBytes(json.optionalLong("size_bytes").orElse(null))
        .model(json.optionalText("model").orElse(null))
        .surface(json.optionalText("surface").orElse(null))
        .worker(json.optionalObject("worker").map(ValueReader::ref).orElse(null))
        .build();
  }

  public static SessionPage page(JsonObject json) {
    return SessionPage.builder()
        .sessions(json.objects("sessions", ValueReader::row))
        .nextCursor(json.optionalText("next_cursor").orElse(null))
        .problems(json.optionalObjects("problems", ValueReader::problem))
        .build();
  }

  public static SessionMutationOutcome outcome(JsonObject json) {
    SessionRef ref = ref(json, "session");
    JsonObject proof = json.object("proof");
    return SessionMutationOutcome.builder(
            json.choice("verb", SessionVerb.class),
            ref,
            door(json),
            Proof.of(proof.choice("source", Proof.Source.class), proof.text("evidence")))
        .ran(json.text("ran"))
        .row(json.optionalObject("row").map(ValueReader::row).orElse(null))
        .changed(json.flag("changed"))
        .affected(others(json, "affected", "affected_refs", ref))
        .warnings(json.texts("warnings"))
        .build();
  }

  public static SessionPlan plan(JsonObject json) {
    HarnessId harness = harnessId(json);
    Optional<SessionRow> row = json.optionalObject("row").map(ValueReader::row);
    SessionRef own = row.map(SessionRow::ref).orElse(SessionRef.of(harness, ""));
    return SessionPlan.builder(harness, json.choice("verb", SessionVerb.class), door(json))
        .row(row.orElse(null))
        .incarnation(json.text("incarnation"))
        .wouldRun(json.text("would_run"))
        .changes(json.flag("changes"))
        .affected(json.objects("affected_rows", ValueReader::row))
        .blockers(others(json, "blockers", "blocker_refs", own))
        .activity(json.choice("activity", Activity.class))
        .reversible(json.flag("reversible"))
        .warnings(json.texts("warnings"))
        .build();
  }

  public static TranscriptPage transcript(JsonObject json) {
    return TranscriptPage.of(
        json.objects(
            "messages",
            message ->
                TranscriptMessage.of(
                    message.choice("role", TranscriptMessage.Role.class),
                    message.text("text"),
                    message.optionalTime("time").orElse(null))),
        json.optionalText("next_cursor").orElse(null));
  }

  public static ResumeCommand resumeCommand(JsonObject json) {
    JsonObject variables = json.object("environment");
    return ResumeCommand.builder(json.text("program"))
        .arguments(json.texts("arguments"))
        .cwd(json.optionalText("cwd").orElse(null))
        .environment(variables.keys().stream().collect(toMap(name -> name, variables::text)))
        .build();
  }

  public static HarnessInfo harness(JsonObject json) {
    HarnessInfo.Builder info =
        HarnessInfo.builder(harnessId(json))
            .program(json.optionalText("program").orElse(null))
            .version(json.optionalText("version").orElse(null))
            .store(json.optionalText("store").orElse(null));
    for (JsonObject entry : json.objects("verbs", entry -> entry)) {
      SessionVerb verb = entry.choice("verb", SessionVerb.class);
      info.doors(verb, entry.objects("door_details", ValueReader::door));
      entry.optionalText("reason").ifPresent(reason -> info.closed(verb, reason));
      entry
          .optionalText("reason_when_archived")
          .ifPresent(reason -> info.closedWhenArchived(verb, reason));
    }
    return info.build();
  }

  public static SessionDoor door(JsonObject json) {
    SessionDoor.Kind kind = json.choice("door", SessionDoor.Kind.class);
    return kind == SessionDoor.Kind.LIVE
        ? SessionDoor.live(json.text("slash_command"))
        : SessionDoor.of(
            kind,
            json.choices("door_needs", SessionDoor.Need.class).toArray(SessionDoor.Need[]::new));
  }

  public static SessionControlException error(JsonObject json) {
    return SessionControlException.builder(
            json.choice("reason", Reason.class), json.text("message"))
        .effect(json.choice("effect", Effect.class))
        .ran(json.optionalText("ran").orElse(null))
        .blockers(json.optionalObjects("blocker_refs", ValueReader::ref))
        .build();
  }

  public static HarnessId harnessId(JsonObject json) {
    return HarnessId.of(json.text("harness"));
  }

  private static SessionProblem problem(JsonObject json) {
    HarnessId harness = harnessId(json);
    String message = json.text("message");
    return json.optionalChoice("reason", Reason.class)
        .map(reason -> SessionProblem.failed(harness, reason, message))
        .orElseGet(() -> SessionProblem.of(harness, message));
  }

  private static List<SessionRef> others(
      JsonObject json, String idsKey, String refsKey, SessionRef own) {
    return json.value(refsKey).isPresent()
        ? json.objects(refsKey, ValueReader::ref)
        : json.texts(idsKey).stream().map(id -> beside(own, id)).toList();
  }

  private static SessionRef beside(SessionRef own, String id) {
    return SessionRef.of(own.harness(), id, own.profile().orElse(null));
  }
}
