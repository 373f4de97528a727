package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.host.internal.process.ProcessText;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencoderuns.RunInput;
import dev.sessioncontrol.opencoderuns.RunRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a request comes to, worked out before anything is started.
 *
 * @param command null if the conversation is to be made with no driver
 */
record Submission(
    @Nullable String purpose,
    @Nullable Integer issue,
    @Nullable String model,
    @Nullable String command,
    String arguments,
    List<String> warnings) {
  private static final int LONGEST_TEXT = 30_000;
  private static final Pattern ISSUE = Pattern.compile("#?0*([1-9]\\d{0,8})");

  // OpenCode fills its templates with JavaScript's replace, in which these have a meaning.
  private static final Pattern REPLACEMENT = Pattern.compile("\\$[$&`']");

  static Submission of(RunRequest request, Configuration configuration) {
    List<String> warnings = new ArrayList<>();
    String name = given(request.purpose()).orElse(null);
    Integer issue = request.issue().map(typed -> issue(typed, warnings)).orElse(null);
    String model = given(request.model()).orElse(configuration.model());
    String text = clean(request.text().orElse(""));
    Purpose purpose = name == null ? null : configuration.purposes().get(name);
    if (purpose == null && name != null && !name.equals("new")) {
      warnings.add(unknownPurpose(name, configuration));
    } else if (!text.isEmpty() && (purpose == null || purpose.input() == RunInput.ISSUE)) {
      warnings.add("The text was not submitted, since the purpose takes none.");
    }
    String arguments = purpose == null ? null : arguments(purpose.input(), issue, text, warnings);
    if (purpose == null || arguments == null) {
      return new Submission(name, issue, model, null, "", warnings);
    }
    if (model == null) {
      throw Checks.badArgument(
          "A command needs a model. Give one, as provider/model, or set model in "
              + configuration.file()
              + ".");
    }
    checkStaysText(arguments);
    ProcessText.check("The text", arguments);
    ProcessText.check("The model", model);
    ProcessText.check("The command", purpose.command());
    return new Submission(name, issue, model, purpose.command(), arguments, warnings);
  }

  /** Leaves out the arguments, which are a prompt. */
  @Override
  public String toString() {
    return "Submission[" + command + "]";
  }

  private static String unknownPurpose(String name, Configuration configuration) {
    Set<String> known = configuration.purposes().keySet();
    return "No command was submitted: the purpose %s is not %s. Define it in %s."
        .formatted(
            Text.quoted(name),
            known.isEmpty()
                ? "configured, and none is built in"
                : "among the configured ones, " + Text.excerpt(known.toString()),
            configuration.file());
  }

  private static @Nullable String arguments(
      RunInput input, @Nullable Integer issue, String text, List<String> warnings) {
    String arguments = input != RunInput.ISSUE ? text : issue == null ? "" : "--issue " + issue;
    if (arguments.isEmpty() && input != RunInput.OPTIONAL_TEXT) {
      warnings.add(
          "No command was submitted: the purpose needs "
              + (input == RunInput.ISSUE ? "an issue." : "a text."));
      return null;
    }
    return arguments;
  }

  private static Optional<String> given(Optional<String> value) {
    return value.map(String::strip).filter(text -> !text.isEmpty());
  }

  private static @Nullable Integer issue(String typed, List<String> warnings) {
    Matcher number = ISSUE.matcher(typed.strip());
    if (!number.matches()) {
      warnings.add(
          "The issue " + Text.quoted(typed) + " is not a positive number, and was left out.");
      return null;
    }
    return Integer.valueOf(number.group(1));
  }

  /** OpenCode puts quotes round an argument, and these two would break out of them. */
  private static String clean(String text) {
    if (text.length() > LONGEST_TEXT) {
      throw Checks.badArgument(
          "The text is over " + LONGEST_TEXT + " characters. Put it in a file, and name that.");
    }
    return text.replace("\"", "").replace("\\", "").strip();
  }

  private static void checkStaysText(String arguments) {
    if (arguments.contains("!`")) {
      throw Checks.badArgument(
          "The text has a ! before a backtick, and OpenCode would run what follows in a shell. Put"
              + " a space between the two.");
    }
    Matcher replaced = REPLACEMENT.matcher(arguments);
    if (replaced.find()) {
      throw Checks.badArgument(
          "The text has "
              + replaced.group()
              + ", which OpenCode would replace with other text. Put a space between the two.");
    }
  }
}
