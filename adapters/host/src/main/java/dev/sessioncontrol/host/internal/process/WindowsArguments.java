package dev.sessioncontrol.host.internal.process;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes arguments arrive unchanged on Windows, or refuses them. Pure.
 *
 * <p>There a process gets one line and splits it itself. The JDK makes that line by putting quotes
 * around an argument that has a space and is not in quotes yet. It escapes nothing else, not even
 * for a batch file, such as npm's {@code .cmd} shims, whose line {@code cmd.exe} reads as a script.
 */
final class WindowsArguments {
  private static final Pattern NATIVE_PROGRAM = Pattern.compile("(?is).*\\.(exe|com)");
  private static final Pattern BATCH_FILE = Pattern.compile("(?is).*\\.(cmd|bat)");
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_@+:./\\\\-]+");
  private static final Pattern QUOTE_WITH_ITS_BACKSLASHES = Pattern.compile("(\\\\*)\"");

  /** Quotes do not tame these: each is expanded, doubled by a {@code call} or ends the quoting. */
  private static final Pattern ACTIVE_IN_QUOTES = Pattern.compile("[\"%!^\\p{Cntrl}]");

  /** The JDK quotes the program's path only if it has a space. */
  private static final Pattern ACTIVE_IN_A_PATH = Pattern.compile("[\"%!^&|<>\\p{Cntrl}]");

  /** cmd.exe takes 8,191 characters, and a shim adds paths of its own. */
  private static final int LONGEST_BATCH_LINE = 7000;

  private WindowsArguments() {}

  static boolean isBatchFile(String program) {
    return BATCH_FILE.matcher(program).matches();
  }

  /**
   * Returns the arguments as they must be given to {@link ProcessBuilder}.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} for one that cannot be passed safely
   */
  static List<String> quote(String program, List<String> arguments) {
    if (NATIVE_PROGRAM.matcher(program).matches()) {
      return arguments.stream().map(WindowsArguments::forNativeProgram).toList();
    }
    refuseAny(ACTIVE_IN_A_PATH, program, "Its path", program);
    List<String> quoted = arguments.stream().map(each -> forBatchFile(program, each)).toList();
    if (program.length() + String.join(" ", quoted).length() > LONGEST_BATCH_LINE) {
      throw batchRefusal(program, "Its line is over " + LONGEST_BATCH_LINE + " characters long");
    }
    return quoted;
  }

  private static String forNativeProgram(String argument) {
    return argument.contains("\"")
        ? inQuotes(QUOTE_WITH_ITS_BACKSLASHES.matcher(argument).replaceAll("$1$1\\\\\""))
        : argument;
  }

  private static String forBatchFile(String program, String argument) {
    refuseAny(ACTIVE_IN_QUOTES, argument, "An argument", program);
    return PLAIN.matcher(argument).matches() ? argument : inQuotes(argument);
  }

  /** JDK releases differ in whether they take text that ends in {@code \"} to be in quotes. */
  private static String inQuotes(String text) {
    if (text.endsWith("\\")) {
      throw Checks.badArgument(
          "On Windows, an argument that needs quotes cannot end in a backslash. Leave that out.");
    }
    return '"' + text + '"';
  }

  private static void refuseAny(Pattern active, String text, String what, String program) {
    Matcher found = active.matcher(text);
    if (found.find()) {
      String character = Text.hasControl(found.group()) ? "a control character" : found.group();
      throw batchRefusal(program, what + " has " + character + ", which cmd.exe would act on");
    }
  }

  private static SessionControlException batchRefusal(String program, String cause) {
    return Checks.badArgument(
        Text.excerpt(program)
            + " is a batch file. "
            + cause
            + ". Change that, or configure the harness's .exe as its program.");
  }
}
