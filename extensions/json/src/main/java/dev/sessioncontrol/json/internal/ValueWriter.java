package dev.sessioncontrol.json.internal;

import dev.sessioncontrol.Availability;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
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
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Writes what {@link ValueReader} reads. */
public final class ValueWriter {
  private ValueWriter() {}

  public static String write(SessionRow row) {
    return ObjectWriter.write(json -> row(json, row));
  }

  public static String write(SessionPage page) {
    return ObjectWriter.write(
        json ->
            json.objects("sessions", page.sessions(), ValueWriter::row)
                .text("next_cursor", page.nextCursor())
                .objects("problems", page.problems(), ValueWriter::problem));
  }

  public static String write(SessionMutationOutcome outcome) {
    boolean concernsArchive =
        outcome.verb() == SessionVerb.ARCHIVE || outcome.verb() == SessionVerb.UNARCHIVE;
    return ObjectWriter.write(
        json ->
            json.text("harness", outcome.harness().value())
                .text("verb", outcome.verb().wireName())
                .text("ran", outcome.ran())
                .text("session", outcome.session())
                .text("profile", outcome.ref().profile())
                .object("row", outcome.row(), ValueWriter::row)
                .flag(
                    "archived",
                    concernsArchive ? Optional.of(outcome.archived()) : Optional.empty())
                .flag("deleted", outcome.deleted() ? Optional.of(true) : Optional.empty())
                .members(outcome.door(), ValueWriter::door)
                .flag("changed", outcome.changed())
                .texts("affected", ids(outcome.affected()))
                .members(outcome, ValueWriter::affectedElsewhere)
                .object("proof", Optional.of(outcome.proof()), ValueWriter::proof)
                .texts("warnings", outcome.warnings())
                .objects("notices", outcome.notices(), ValueWriter::notice));
  }

  public static String write(SessionPlan plan) {
    return ObjectWriter.write(json -> plan(json, plan));
  }

  /**
   * Writes the plan that a mutation expects, and how strictly. That goes inside the plan, where a
   * 0.1.0 server passes over a key that it does not know: beside it, it would refuse the request.
   */
  static String expected(SessionPlan plan, boolean onlyIfUnused) {
    return ObjectWriter.write(
        json ->
            json.members(plan, ValueWriter::plan)
                .flag(
                    RequestJson.ONLY_IF_UNUSED,
                    onlyIfUnused ? Optional.of(true) : Optional.empty()));
  }

  public static String write(TranscriptPage page) {
    return ObjectWriter.write(
        json ->
            json.objects("messages", page.messages(), ValueWriter::message)
                .text("next_cursor", page.nextCursor()));
  }

  public static String write(ResumeCommand command) {
    return ObjectWriter.write(
        json ->
            json.text("program", command.program())
                .texts("arguments", command.arguments())
                .text("cwd", command.cwd())
                .object(
                    "environment",
                    Optional.of(command.environment()),
                    (variables, values) -> values.forEach(variables::text))
                .text("shell_line", command.toShellLine())
                .members(command.notices(), ValueWriter::anyNotices));
  }

  public static String write(SessionDoor door) {
    return ObjectWriter.write(json -> door(json, door));
  }

  public static String write(HarnessInfo harness) {
    return ObjectWriter.write(json -> harness(json, harness));
  }

  /** Writes {@code {"harnesses":[…]}}. */
  public static String writeHarnesses(List<HarnessInfo> harnesses) {
    return ObjectWriter.write(json -> json.objects("harnesses", harnesses, ValueWriter::harness));
  }

  /** Writes {@code {"error":{…}}}. */
  public static String write(SessionControlException error) {
    return ObjectWriter.write(json -> json.object("error", Optional.of(error), ValueWriter::error));
  }

  /** Writes an error's own members, for a caller that has its own envelope. */
  public static JsonValues.Written details(SessionControlException error) {
    return new JsonValues.Written(ObjectWriter.write(json -> error(json, error)));
  }

  /** Writes the error of one mutation, beside the harness and the session that it named. */
  public static String write(SessionMutation mutation, SessionControlException error) {
    return ObjectWriter.write(
        json ->
            json.text("harness", mutation.harness().value())
                .text("session", mutation.session())
                .text("profile", mutation.profile())
                .text("surface", mutation.surface())
                .object("error", Optional.of(error), ValueWriter::error));
  }

  private static void plan(ObjectWriter json, SessionPlan plan) {
    json.text("harness", plan.harness().value())
        .text("verb", plan.verb().wireName())
        .text("would_run", plan.wouldRun())
        .text("session", plan.row().map(row -> row.ref().id()))
        .object("row", plan.row(), ValueWriter::row)
        .text("incarnation", plan.incarnation())
        .text("use_mark", Optional.of(plan.useMark()).filter(mark -> !mark.isEmpty()))
        .members(plan.door(), ValueWriter::door)
        .flag("changes", plan.changes())
        .texts("affected", ids(plan.affected().stream().map(SessionRow::ref).toList()))
        .objects("affected_rows", plan.affected(), ValueWriter::row)
        .texts("blockers", ids(plan.blockers()))
        .members(plan, ValueWriter::blockersElsewhere)
        .text("activity", plan.activity().name())
        .flag("reversible", plan.reversible())
        .texts("warnings", plan.warnings())
        .objects("notices", plan.notices(), ValueWriter::notice);
  }

  private static void notice(ObjectWriter json, Notice notice) {
    json.text("code", notice.code()).text("message", notice.message());
  }

  private static void anyNotices(ObjectWriter json, List<Notice> notices) {
    if (!notices.isEmpty()) {
      json.objects("notices", notices, ValueWriter::notice);
    }
  }

  private static void row(ObjectWriter json, SessionRow row) {
    ref(json, row.ref());
    json.text("title", row.title())
        .text("cwd", row.cwd())
        .text("created_at", row.createdAt().map(Instant::toString))
        .text("updated_at", row.updatedAt().toString())
        .flag("archived", row.archived())
        .text("parent_id", row.parent().map(SessionRef::id))
        .object(
            "parent_ref",
            row.parent().filter(parent -> !isBeside(row.ref(), parent)),
            ValueWriter::ref)
        .flag("pinned", row.pinned())
        .number("size_bytes", row.sizeBytes())
        .text("model", row.model())
        .text("surface", row.surface())
        .object("worker", row.worker(), ValueWriter::ref);
  }

  private static void ref(ObjectWriter json, SessionRef ref) {
    json.text("harness", ref.harness().value()).text("id", ref.id()).text("profile", ref.profile());
  }

  private static void message(ObjectWriter json, TranscriptMessage message) {
    json.text("role", message.role().name().toLowerCase(Locale.ROOT))
        .text("text", message.text())
        .text("time", message.time().map(Instant::toString));
  }

  private static void problem(ObjectWriter json, SessionProblem problem) {
    json.text("harness", problem.harness().value())
        .text("message", problem.message())
        .text("reason", problem.failure().map(Reason::name));
  }

  private static void proof(ObjectWriter json, Proof proof) {
    json.text("source", proof.source().name()).text("evidence", proof.evidence());
  }

  private static void error(ObjectWriter json, SessionControlException error) {
    json.text("kind", error.kind().name().toLowerCase(Locale.ROOT))
        .text("reason", error.reason().name())
        .text("effect", error.effect().name())
        .text("message", error.getMessage())
        .text("ran", error.ran())
        .members(error.notices(), ValueWriter::anyNotices);
    if (!error.blockers().isEmpty()) {
      json.texts("blockers", ids(error.blockers()))
          .objects("blocker_refs", error.blockers(), ValueWriter::ref);
    }
  }

  private static void harness(ObjectWriter json, HarnessInfo harness) {
    json.text("harness", harness.id().value())
        .text("program", harness.program())
        .text("version", harness.version())
        .text("store", harness.store())
        .members(harness.notices(), ValueWriter::anyNotices)
        .objects(
            "verbs", List.of(SessionVerb.values()), (entry, verb) -> verb(entry, harness, verb));
  }

  private static void verb(ObjectWriter json, HarnessInfo harness, SessionVerb verb) {
    List<SessionDoor> doors = harness.doors(verb);
    Availability availability = harness.availability(verb);
    json.text("verb", verb.wireName())
        .texts("doors", doors.stream().map(door -> door.kind().name()).toList())
        .objects("door_details", doors, ValueWriter::door)
        .flag("available", availability.isAvailable())
        .text("reason", availability.reason());
    if (availability.isAvailable() && verb != SessionVerb.ARCHIVE) {
      SessionRow archived =
          SessionRow.builder(SessionRef.of(harness.id(), ""), Instant.EPOCH).archived(true).build();
      json.text("reason_when_archived", harness.availability(verb, archived).reason());
    }
  }

  private static void door(ObjectWriter json, SessionDoor door) {
    json.text("door", door.kind().name()).text("slash_command", door.slashCommand());
    if (!door.needs().isEmpty()) {
      json.texts("door_needs", door.needs().stream().map(SessionDoor.Need::name).toList());
    }
  }

  private static void affectedElsewhere(ObjectWriter json, SessionMutationOutcome outcome) {
    if (!outcome.affected().stream().allMatch(other -> isBeside(outcome.ref(), other))) {
      json.objects("affected_refs", outcome.affected(), ValueWriter::ref);
    }
  }

  private static void blockersElsewhere(ObjectWriter json, SessionPlan plan) {
    SessionRef own = plan.row().map(SessionRow::ref).orElse(SessionRef.of(plan.harness(), ""));
    if (!plan.blockers().stream().allMatch(other -> isBeside(own, other))) {
      json.objects("blocker_refs", plan.blockers(), ValueWriter::ref);
    }
  }

  private static boolean isBeside(SessionRef one, SessionRef other) {
    return one.harness().equals(other.harness()) && one.profile().equals(other.profile());
  }

  private static List<String> ids(List<SessionRef> refs) {
    return refs.stream().map(SessionRef::id).toList();
  }
}
