package dev.sessioncontrol.host.internal.process;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes a command as text that can be pasted into PowerShell. Pure. */
public final class PowerShellLine {
  /** PowerShell takes the curly ones for single quotes too. */
  private static final Pattern QUOTE = Pattern.compile("['\u2018-\u201B]");

  /** Windows PowerShell 5.1 drops or changes these on their way to a program. */
  private static final Pattern MANGLED = Pattern.compile("(?s)|--%|.*\".*|.*\\s.*\\\\");

  /** PowerShell quotes only an argument with a space, so {@code cmd.exe} would act on these. */
  private static final Pattern BARE_AND_ACTIVE = Pattern.compile("\\S*[&|<>()]\\S*");

  private PowerShellLine() {}

  /**
   * Returns the line. It runs nothing if the folder is gone, and leaves the shell's variables as
   * they were.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} if a word would not arrive unchanged
   */
  public static String of(ResumeCommand command) {
    check(command.program(), command.arguments());
    String line =
        Stream.concat(Stream.of(command.program()), command.arguments().stream())
            .map(PowerShellLine::quote)
            .collect(joining(" ", "& ", ""));
    for (var variable : command.environment().entrySet()) {
      line = withVariable(variable.getKey(), variable.getValue(), line);
    }
    String whole =
        command
                .cwd()
                .map(cwd -> "cd -LiteralPath " + quote(cwd) + " -ErrorAction Stop; ")
                .orElse("")
            + line;
    Checks.require(!Text.hasControl(whole), "The command holds a control character.");
    return whole;
  }

  /** Each variable has a block of its own, and so its own {@code $old}. */
  private static String withVariable(String name, String value, String line) {
    Checks.require(name.matches("\\w+"), "PowerShell cannot set " + Text.quoted(name) + ".");
    return "& { $old = $env:%1$s; $env:%1$s = %2$s; try { %3$s } finally { $env:%1$s = $old } }"
        .formatted(name, quote(value), line);
  }

  private static void check(String program, List<String> arguments) {
    boolean isBatchFile = WindowsArguments.isBatchFile(program);
    if (isBatchFile) {
      // For its refusals alone.
      List<String> unused = WindowsArguments.quote(program, arguments);
    }
    for (String argument : arguments) {
      Checks.require(
          !MANGLED.matcher(argument).matches()
              && !(isBatchFile && BARE_AND_ACTIVE.matcher(argument).matches()),
          "PowerShell cannot pass on the argument " + Text.quoted(argument) + " unchanged.");
    }
  }

  private static String quote(String word) {
    return "'" + QUOTE.matcher(word).replaceAll("$0$0") + "'";
  }
}
