package dev.sessioncontrol.json;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import dev.sessioncontrol.json.internal.SearchJson;
import dev.sessioncontrol.json.internal.UsageJson;
import dev.sessioncontrol.json.internal.ValueReader;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.util.List;
import java.util.function.Function;

/**
 * Writes the API's values and errors as one line of JSON each, and reads them back. Keys are
 * snake_case, times are ISO-8601 in UTC, and a key whose value is unset is left out.
 *
 * <p>Other conversations are named by id. Where one belongs to another harness or profile, a key
 * that ends in {@code _ref} or {@code _refs} gives the whole reference as well.
 *
 * <p>A reader takes what an earlier or a later release wrote, and passes over keys that it does not
 * know. Text that is not one JSON value of the right shape is a {@link SessionControlException}
 * with {@code BAD_ARGUMENT}.
 */
public final class SessionJson {
  private SessionJson() {}

  /**
   * Writes {@code harness}, {@code id}, {@code updated_at}, {@code archived} and what else is
   * known.
   */
  public static String write(SessionRow row) {
    return JsonValues.write(ValueWriter.row(row));
  }

  /** Writes {@code {"sessions":[…],"next_cursor":…,"problems":[…]}}. */
  public static String write(SessionPage page) {
    return JsonValues.write(ValueWriter.page(page));
  }

  /**
   * Writes an outcome, with {@code archived} or {@code deleted} only for the verbs that they
   * concern.
   */
  public static String write(SessionMutationOutcome outcome) {
    return JsonValues.write(ValueWriter.outcome(outcome));
  }

  /**
   * Writes a plan, whose {@code affected} has ids and whose {@code affected_rows} has their rows.
   */
  public static String write(SessionPlan plan) {
    return JsonValues.write(ValueWriter.plan(plan));
  }

  /**
   * Writes {@code id}, {@code path}, {@code size_bytes}, {@code created_at} and {@code row}.
   *
   * @since 0.2.0
   */
  public static String write(SessionBackup backup) {
    return JsonValues.write(ValueWriter.backup(backup));
  }

  /**
   * Writes {@code {"hits":[…],"next_cursor":…,"problems":[…]}}. A match's {@code start} and {@code
   * end} count UTF-16 code units of its {@code snippet}, as Java and JavaScript do.
   *
   * @since 0.2.0
   */
  public static String write(SearchPage page) {
    return JsonValues.write(SearchJson.write(page));
  }

  /**
   * Writes {@code {"groups":[…],"total":…,"problems":[…]}}. A figure that is not known is left out,
   * and is never zero.
   *
   * @since 0.2.0
   */
  public static String write(UsageReport report) {
    return JsonValues.write(UsageJson.write(report));
  }

  /** Writes {@code {"messages":[…],"next_cursor":…}}. */
  public static String write(TranscriptPage page) {
    return JsonValues.write(ValueWriter.transcript(page));
  }

  /** Writes the command in parts, and whole as {@code shell_line}. */
  public static String write(ResumeCommand command) {
    return JsonValues.write(ValueWriter.resumeCommand(command));
  }

  /** Writes a harness, with the doors and the availability of each verb in {@code verbs}. */
  public static String write(HarnessInfo harness) {
    return JsonValues.write(ValueWriter.harness(harness));
  }

  /** Writes {@code {"harnesses":[…]}}. */
  public static String writeHarnesses(List<HarnessInfo> harnesses) {
    return JsonValues.write(ValueWriter.harnesses(harnesses));
  }

  /** Writes {@code {"error":{"kind":…,"reason":…,"effect":…,"message":…}}}. */
  public static String write(SessionControlException error) {
    return JsonValues.write(JsonMap.of("error", ValueWriter.error(error)));
  }

  /** Writes the error of one mutation, beside the harness and the session that it named. */
  public static String write(SessionMutation mutation, SessionControlException error) {
    return JsonValues.write(ValueWriter.target(mutation).with("error", ValueWriter.error(error)));
  }

  /**
   * Reads what {@link #write(SessionRow)} writes.
   *
   * @since 0.2.0
   */
  public static SessionRow readRow(String json) {
    return read(json, "a row", ValueReader::row);
  }

  /**
   * Reads what {@link #write(SessionPage)} writes.
   *
   * @since 0.2.0
   */
  public static SessionPage readPage(String json) {
    return read(json, "a page", ValueReader::page);
  }

  /**
   * Reads what {@link #write(SessionMutationOutcome)} writes.
   *
   * @since 0.2.0
   */
  public static SessionMutationOutcome readOutcome(String json) {
    return read(json, "an outcome", ValueReader::outcome);
  }

  /**
   * Reads what {@link #write(SessionPlan)} writes. The plan serves for {@link
   * SessionMutation.Builder#expecting}.
   *
   * @since 0.2.0
   */
  public static SessionPlan readPlan(String json) {
    return read(json, "a plan", ValueReader::plan);
  }

  /**
   * Reads what {@link #write(SessionBackup)} writes.
   *
   * @since 0.2.0
   */
  public static SessionBackup readBackup(String json) {
    return read(json, "a backup", ValueReader::backup);
  }

  /**
   * Reads what {@link #write(SearchPage)} writes.
   *
   * @since 0.2.0
   */
  public static SearchPage readSearchPage(String json) {
    return read(json, "a page of hits", SearchJson::read);
  }

  /**
   * Reads what {@link #write(UsageReport)} writes.
   *
   * @since 0.2.0
   */
  public static UsageReport readUsageReport(String json) {
    return read(json, "a report of usage", UsageJson::read);
  }

  /**
   * Reads what {@link #write(TranscriptPage)} writes.
   *
   * @since 0.2.0
   */
  public static TranscriptPage readTranscriptPage(String json) {
    return read(json, "a page of messages", ValueReader::transcript);
  }

  /**
   * Reads what {@link #write(ResumeCommand)} writes.
   *
   * @since 0.2.0
   */
  public static ResumeCommand readResumeCommand(String json) {
    return read(json, "a resume command", ValueReader::resumeCommand);
  }

  /**
   * Reads what {@link #write(HarnessInfo)} writes.
   *
   * @since 0.2.0
   */
  public static HarnessInfo readHarness(String json) {
    return read(json, "a harness", ValueReader::harness);
  }

  /**
   * Reads what {@link #writeHarnesses} writes.
   *
   * @since 0.2.0
   */
  public static List<HarnessInfo> readHarnesses(String json) {
    return read(json, "a list of harnesses", all -> all.objects("harnesses", ValueReader::harness));
  }

  /**
   * Reads an error, with or without its mutation beside it, and returns it. It has no cause, and
   * its stack trace is of this call.
   *
   * @since 0.2.0
   */
  public static SessionControlException readError(String json) {
    return read(json, "an error", line -> ValueReader.error(line.object("error")));
  }

  private static <T> T read(String json, String what, Function<JsonObject, T> reader) {
    try {
      return reader.apply(JsonObject.of(JsonValues.parse(json), "it"));
    } catch (MalformedJson | SessionControlException e) {
      String why = e instanceof MalformedJson ? e.getMessage() + "." : e.getMessage();
      throw Checks.failure(Reason.BAD_ARGUMENT, "The text is not " + what + ": " + why, e);
    }
  }
}
