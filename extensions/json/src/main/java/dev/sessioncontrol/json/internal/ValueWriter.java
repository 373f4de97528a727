package dev.sessioncontrol.json.internal;

import dev.sessioncontrol.Availability;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.internal.Verbs;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Turns the API's values into the JSON objects that {@link ValueReader} reads. */
public final class ValueWriter {
  /** The key under which a server lists the verbs that 0.1.0 did not have. */
  static final String LATER_VERBS = "later_verbs";

  private ValueWriter() {}

  public static JsonMap row(SessionRow row) {
    return ref(row.ref())
        .with("title", row.title())
        .with("cwd", row.cwd())
        .with("created_at", row.createdAt())
        .with("updated_at", row.updatedAt())
        .with("archived", row.archived())
        .with("parent_id", row.parent().map(SessionRef::id))
        .with(
            "parent_ref",
            row.parent().filter(parent -> !isBeside(row.ref(), parent)).map(ValueWriter::ref))
        .with("pinned", row.pinned())
        .with("size_bytes", row.sizeBytes())
        .with("model", row.model())
        .with("git_branch", row.gitBranch())
        .with("surface", row.surface())
        .with("worker", row.worker().map(ValueWriter::ref));
  }

  public static JsonMap page(SessionPage page) {
    return new JsonMap()
        .withEach("sessions", page.sessions(), ValueWriter::row)
        .with("next_cursor", page.nextCursor())
        .withEach("problems", page.problems(), ValueWriter::problem);
  }

  public static JsonMap backup(SessionBackup backup) {
    return JsonMap.of("id", backup.id())
        .with("path", backup.path())
        .with("size_bytes", backup.sizeBytes())
        .with("created_at", backup.createdAt())
        .with("row", row(backup.row()));
  }

  public static JsonMap outcome(SessionMutationOutcome outcome) {
    boolean concernsArchive =
        outcome.verb() == SessionVerb.ARCHIVE || outcome.verb() == SessionVerb.UNARCHIVE;
    return JsonMap.of("harness", outcome.harness())
        .with("verb", outcome.verb().wireName())
        .with("ran", outcome.ran())
        .with("session", outcome.session())
        .with("profile", outcome.ref().profile())
        .with("row", outcome.row().map(ValueWriter::row))
        .with("archived", concernsArchive ? outcome.archived() : null)
        .with("deleted", outcome.deleted() ? true : null)
        .withAll(door(outcome.door()))
        .with("changed", outcome.changed())
        .withEach("affected", outcome.affected(), SessionRef::id)
        .withAny(
            "affected_refs", ifAnyIsElsewhere(outcome.ref(), outcome.affected()), ValueWriter::ref)
        .with("backup", outcome.backup().map(ValueWriter::backup))
        .with("proof", proof(outcome.proof()))
        .with("warnings", outcome.warnings())
        .withEach("notices", outcome.notices(), ValueWriter::notice);
  }

  public static JsonMap plan(SessionPlan plan) {
    SessionRef own = plan.row().map(SessionRow::ref).orElse(SessionRef.of(plan.harness(), ""));
    return JsonMap.of("harness", plan.harness())
        .with("verb", plan.verb().wireName())
        .with("would_run", plan.wouldRun())
        .with("session", plan.row().map(row -> row.ref().id()))
        .with("row", plan.row().map(ValueWriter::row))
        .with("incarnation", plan.incarnation())
        .with("use_mark", plan.useMark().isEmpty() ? null : plan.useMark())
        .withAll(door(plan.door()))
        .with("changes", plan.changes())
        .withEach("affected", plan.affected(), row -> row.ref().id())
        .withEach("affected_rows", plan.affected(), ValueWriter::row)
        .withEach("blockers", plan.blockers(), SessionRef::id)
        .withAny("blocker_refs", ifAnyIsElsewhere(own, plan.blockers()), ValueWriter::ref)
        .with("activity", plan.activity().name())
        .with("reversible", plan.reversible())
        .with("warnings", plan.warnings())
        .withEach("notices", plan.notices(), ValueWriter::notice);
  }

  public static JsonMap transcript(TranscriptPage page) {
    return new JsonMap()
        .withEach("messages", page.messages(), ValueWriter::message)
        .with("next_cursor", page.nextCursor())
        .withAny("notices", page.notices(), ValueWriter::notice);
  }

  public static JsonMap resumeCommand(ResumeCommand command) {
    return JsonMap.of("program", command.program())
        .with("arguments", command.arguments())
        .with("cwd", command.cwd())
        .with("environment", command.environment())
        .with("shell_line", command.toShellLine())
        .withAny("notices", command.notices(), ValueWriter::notice);
  }

  public static JsonMap harnesses(List<HarnessInfo> harnesses) {
    return new JsonMap().withEach("harnesses", harnesses, ValueWriter::harness);
  }

  public static JsonMap harness(HarnessInfo harness) {
    return installation(harness)
        .withEach("verbs", List.of(SessionVerb.values()), verb -> verb(harness, verb));
  }

  /** Does as {@link #harness}, with the verbs as {@link #verbsForAnyClient} lists them. */
  public static JsonMap harnessForAnyClient(HarnessInfo harness) {
    return installation(harness).withAll(verbsForAnyClient(verb -> verb(harness, verb)));
  }

  /**
   * Writes an entry for each verb. A 0.1.0 client rejects a reply whose {@code verbs} has one that
   * it does not know, so those go into {@code later_verbs}.
   */
  public static JsonMap verbsForAnyClient(Function<SessionVerb, Object> entry) {
    List<Object> first = new ArrayList<>();
    List<Object> later = new ArrayList<>();
    for (SessionVerb verb : SessionVerb.values()) {
      (Verbs.FIRST.contains(verb) ? first : later).add(entry.apply(verb));
    }
    return JsonMap.of("verbs", first).with(LATER_VERBS, later);
  }

  private static JsonMap installation(HarnessInfo harness) {
    return JsonMap.of("harness", harness.id())
        .with("program", harness.program())
        .with("version", harness.version())
        .with("store", harness.store())
        .withAny("notices", harness.notices(), ValueWriter::notice);
  }

  public static JsonMap door(SessionDoor door) {
    return JsonMap.of("door", door.kind().name())
        .with("slash_command", door.slashCommand())
        .withAny("door_needs", List.copyOf(door.needs()), SessionDoor.Need::name);
  }

  public static JsonMap error(SessionControlException error) {
    return JsonMap.of("kind", word(error.kind()))
        .with("reason", error.reason().name())
        .with("effect", error.effect().name())
        .with("message", error.getMessage())
        .with("ran", error.ran())
        .withAny("notices", error.notices(), ValueWriter::notice)
        .withAny("blockers", error.blockers(), SessionRef::id)
        .withAny("blocker_refs", error.blockers(), ValueWriter::ref);
  }

  /** Returns the members that say what a mutation is aimed at. */
  public static JsonMap target(SessionMutation mutation) {
    return JsonMap.of("harness", mutation.harness())
        .with("session", mutation.session())
        .with("profile", mutation.profile())
        .with("surface", mutation.surface());
  }

  /** Returns {@code harness}, {@code profile} and the id under the given key. */
  public static JsonMap ref(SessionRef ref, String idKey) {
    return JsonMap.of("harness", ref.harness())
        .with(idKey, ref.id())
        .with("profile", ref.profile());
  }

  private static JsonMap ref(SessionRef ref) {
    return ref(ref, "id");
  }

  /** Returns a constant's name in lower case. */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public static JsonMap notice(Notice notice) {
    return JsonMap.of("code", notice.code()).with("message", notice.message());
  }

  private static JsonMap message(TranscriptMessage message) {
    return JsonMap.of("role", word(message.role()))
        .with("text", message.text())
        .with("time", message.time());
  }

  static JsonMap problem(SessionProblem problem) {
    return JsonMap.of("harness", problem.harness())
        .with("message", problem.message())
        .with("reason", problem.failure().map(Reason::name));
  }

  private static JsonMap proof(Proof proof) {
    return JsonMap.of("source", proof.source().name()).with("evidence", proof.evidence());
  }

  private static JsonMap verb(HarnessInfo harness, SessionVerb verb) {
    List<SessionDoor> doors = harness.doors(verb);
    Availability availability = harness.availability(verb);
    JsonMap json =
        JsonMap.of("verb", verb.wireName())
            .withEach("doors", doors, door -> door.kind().name())
            .withEach("door_details", doors, ValueWriter::door)
            .with("available", availability.isAvailable())
            .with("reason", availability.reason());
    if (availability.isAvailable() && verb != SessionVerb.ARCHIVE && verb != SessionVerb.RESTORE) {
      SessionRow archived =
          SessionRow.builder(SessionRef.of(harness.id(), ""), Instant.EPOCH).archived(true).build();
      json.with("reason_when_archived", harness.availability(verb, archived).reason());
    }
    return json;
  }

  /** Returns the others if an id would not be enough to name one of them, and otherwise none. */
  private static List<SessionRef> ifAnyIsElsewhere(SessionRef own, List<SessionRef> others) {
    return others.stream().allMatch(other -> isBeside(own, other)) ? List.of() : others;
  }

  private static boolean isBeside(SessionRef one, SessionRef other) {
    return one.harness().equals(other.harness()) && one.profile().equals(other.profile());
  }
}
