package dev.sessioncontrol.json.internal;

import static java.util.stream.Collectors.toMap;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionBackup;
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
import dev.sessioncontrol.internal.Notices;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reads what {@link ValueWriter} writes. So that a newer writer can add to it, a key that is not
 * known is passed over, and so is an item of a list whose verb, kind or role is not. A single such
 * value is read as the known one that promises least.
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
        .gitBranch(json.optionalText("git_branch").orElse(null))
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

  public static SessionBackup backup(JsonObject json) {
    return SessionBackup.of(
        json.text("id"),
        json.text("path"),
        json.optionalLong("size_bytes").orElse(0L),
        json.time("created_at"),
        row(json.object("row")));
  }

  public static SessionMutationOutcome outcome(JsonObject json) {
    SessionRef ref = ref(json, "session");
    JsonObject proof = json.object("proof");
    return SessionMutationOutcome.builder(
            json.choice("verb", SessionVerb.class),
            ref,
            door(json),
            Proof.of(
                proof.knownChoice("source", Proof.Source.class).orElse(Proof.Source.HARNESS),
                proof.text("evidence")))
        .ran(json.text("ran"))
        .row(json.optionalObject("row").map(ValueReader::row).orElse(null))
        .changed(json.flag("changed"))
        .affected(others(json, "affected", "affected_refs", ref))
        .backup(json.optionalObject("backup").map(ValueReader::backup).orElse(null))
        .notices(notices(json))
        .build();
  }

  public static SessionPlan plan(JsonObject json) {
    HarnessId harness = harnessId(json);
    Optional<SessionRow> row = json.optionalObject("row").map(ValueReader::row);
    SessionRef own = row.map(SessionRow::ref).orElse(SessionRef.of(harness, ""));
    return SessionPlan.builder(harness, json.choice("verb", SessionVerb.class), door(json))
        .row(row.orElse(null))
        .incarnation(json.text("incarnation"))
        .useMark(json.optionalText("use_mark").orElse(""))
        .wouldRun(json.text("would_run"))
        .changes(json.flag("changes"))
        .affected(json.objects("affected_rows", ValueReader::row))
        .blockers(others(json, "blockers", "blocker_refs", own))
        .activity(json.knownChoice("activity", Activity.class).orElse(Activity.UNKNOWN))
        .reversible(json.flag("reversible"))
        .notices(notices(json))
        .build();
  }

  public static TranscriptPage transcript(JsonObject json) {
    return TranscriptPage.of(
        json.objects("messages", ValueReader::message).stream().flatMap(Optional::stream).toList(),
        json.optionalText("next_cursor").orElse(null),
        notices(json));
  }

  public static ResumeCommand resumeCommand(JsonObject json) {
    JsonObject variables = json.object("environment");
    return ResumeCommand.builder(json.text("program"))
        .arguments(json.texts("arguments"))
        .cwd(json.optionalText("cwd").orElse(null))
        .environment(variables.keys().stream().collect(toMap(name -> name, variables::text)))
        .notices(notices(json))
        .build();
  }

  public static HarnessInfo harness(JsonObject json) {
    HarnessInfo.Builder info =
        HarnessInfo.builder(harnessId(json))
            .program(json.optionalText("program").orElse(null))
            .version(json.optionalText("version").orElse(null))
            .store(json.optionalText("store").orElse(null))
            .notices(notices(json));
    Map<SessionVerb, JsonObject> verbs = verbs(json, entry -> entry);
    Stream.of(SessionVerb.values())
        .filter(verb -> !verbs.containsKey(verb))
        .forEach(verb -> info.closed(verb, hostLacks(verb.wireName())));
    verbs.forEach(
        (verb, entry) -> {
          info.doors(verb, doors(entry));
          entry.optionalText("reason").ifPresent(reason -> info.closed(verb, reason));
          entry
              .optionalText("reason_when_archived")
              .ifPresent(reason -> info.closedWhenArchived(verb, reason));
        });
    return info.build();
  }

  /** Says that a writer's release is from before a feature. */
  public static String hostLacks(String feature) {
    return "The host's release of session-control has no " + feature + ". Update it there.";
  }

  /** Reads the entries of {@code verbs} and {@code later_verbs} whose verb is known. */
  public static <T> Map<SessionVerb, T> verbs(JsonObject json, Function<JsonObject, T> reader) {
    Map<SessionVerb, T> entries = new EnumMap<>(SessionVerb.class);
    List<JsonObject> all = new ArrayList<>(json.objects("verbs", each -> each));
    all.addAll(json.optionalObjects(ValueWriter.LATER_VERBS, each -> each));
    for (JsonObject entry : all) {
      entry
          .knownChoice("verb", SessionVerb.class)
          .ifPresent(verb -> entries.put(verb, reader.apply(entry)));
    }
    return entries;
  }

  /** Reads {@code door_details}. A verb whose doors are all of unknown kinds still has one. */
  public static List<SessionDoor> doors(JsonObject verb) {
    List<JsonObject> all = verb.optionalObjects("door_details", each -> each);
    List<JsonObject> known =
        all.stream()
            .filter(door -> door.knownChoice("door", SessionDoor.Kind.class).isPresent())
            .toList();
    return (known.isEmpty() ? all.stream().limit(1) : known.stream())
        .map(ValueReader::door)
        .toList();
  }

  public static SessionDoor door(JsonObject json) {
    SessionDoor.Kind kind =
        json.knownChoice("door", SessionDoor.Kind.class).orElse(SessionDoor.Kind.RPC);
    return kind == SessionDoor.Kind.LIVE
        ? SessionDoor.live(json.text("slash_command"))
        : SessionDoor.of(
            kind,
            json.knownChoices("door_needs", SessionDoor.Need.class)
                .toArray(SessionDoor.Need[]::new));
  }

  public static SessionControlException error(JsonObject json) {
    return SessionControlException.builder(reason(json, Reason.DOOR_FAILED), json.text("message"))
        .effect(json.knownChoice("effect", Effect.class).orElse(Effect.UNKNOWN))
        .ran(json.optionalText("ran").orElse(null))
        .blockers(json.optionalObjects("blocker_refs", ValueReader::ref))
        .notices(notices(json))
        .build();
  }

  public static HarnessId harnessId(JsonObject json) {
    return HarnessId.of(json.text("harness"));
  }

  static SessionProblem problem(JsonObject json) {
    HarnessId harness = harnessId(json);
    String message = json.text("message");
    return json.value("reason").isPresent()
        ? SessionProblem.failed(harness, reason(json, Reason.STORE_UNREADABLE), message)
        : SessionProblem.of(harness, message);
  }

  /** A reason that is not known goes by its kind. */
  private static Reason reason(JsonObject json, Reason ofAFailure) {
    return json.knownChoice("reason", Reason.class)
        .orElseGet(
            () ->
                switch (json.optionalText("kind").orElse("").toLowerCase(Locale.ROOT)) {
                  case "unsupported" -> Reason.NO_DOOR;
                  case "invalid" -> Reason.BAD_ARGUMENT;
                  default -> ofAFailure;
                });
  }

  /** A 0.1.0 writer gives only warnings. */
  private static List<Notice> notices(JsonObject json) {
    return json.value("notices").isPresent()
        ? json.objects("notices", ValueReader::notice)
        : Notices.of(json.texts("warnings"));
  }

  public static Notice notice(JsonObject json) {
    return Notice.of(json.text("code"), json.text("message"));
  }

  private static Optional<TranscriptMessage> message(JsonObject json) {
    return json.knownChoice("role", TranscriptMessage.Role.class)
        .map(
            role ->
                TranscriptMessage.of(
                    role, json.text("text"), json.optionalTime("time").orElse(null)));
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
