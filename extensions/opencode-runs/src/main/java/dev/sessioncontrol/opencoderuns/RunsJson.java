package dev.sessioncontrol.opencoderuns;

import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.ValueWriter;
import dev.sessioncontrol.opencoderuns.internal.Members;
import dev.sessioncontrol.opencoderuns.internal.SavedRun;
import java.util.regex.Pattern;

/** Writes this package's values as one line of JSON. A run has its state file's keys. */
public final class RunsJson {
  // JSON allows these raw, but terminals obey them and some readers end a line at them.
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u2028\\u2029]");

  private RunsJson() {}

  /** Returns the run's state, with its {@code status}. */
  public static String write(Run run) {
    return line(tree(run));
  }

  /** Returns the run, with {@code reused}, {@code reason} and {@code warnings}. */
  public static String write(RunOutcome outcome) {
    return line(
        tree(outcome.run())
            .with("reused", outcome.reused())
            .with("reason", word(outcome.cause()))
            .with("warnings", outcome.warnings()));
  }

  /** Returns {@code url}, {@code healthy} and {@code version}, and the process if it is known. */
  public static String write(RunServer server) {
    return line(tree(server));
  }

  /** Returns {@code version}, {@code server}, {@code sessions} and {@code problems}. */
  public static String write(RunListing listing) {
    return line(
        JsonMap.of("version", Members.VERSION)
            .with("server", tree(listing.server()))
            .withEach("sessions", listing.runs(), RunsJson::tree)
            .with("problems", listing.problems()));
  }

  private static JsonMap tree(Run run) {
    return SavedRun.toJson(run).with("status", word(run.status()));
  }

  private static JsonMap tree(RunServer server) {
    return JsonMap.of("url", server.url())
        .with("healthy", server.healthy())
        .withOrNull("version", server.version())
        .with("pid", server.pid())
        .with("logPath", server.logPath());
  }

  private static String word(Enum<?> value) {
    return ValueWriter.word(value).replace('_', '-');
  }

  /** The escapes are this class's own, since its released output spells them in lower case. */
  private static String line(JsonMap json) {
    return JsonValues.escape(CONTROL, JsonValues.write(new JsonValues.LeastEscaped(json)));
  }
}
