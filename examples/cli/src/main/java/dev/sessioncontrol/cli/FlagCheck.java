package dev.sessioncontrol.cli;

import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Checks the flags of a command that takes nothing but flags. It suggests one only if it is one
 * edit away, and ignores the bare {@code --} that script runners pass on.
 */
final class FlagCheck implements IParameterPreprocessor {
  @Override
  @SuppressWarnings("JdkObsolete") // The stack is picocli's.
  public boolean preprocess(
      Stack<String> args, CommandSpec command, @Nullable ArgSpec unused, Map<String, Object> info) {
    // The next argument is on top.
    for (int next = args.size() - 1; next >= 0; next--) {
      String word = args.get(next);
      String name = word.replaceFirst("(?s)=.*", "");
      OptionSpec option = command.optionsMap().get(name);
      if (word.equals("--")) {
        args.remove(next);
      } else if (option != null) {
        next -= name.equals(word) ? option.arity().min() : 0;
      } else if (word.startsWith("-")) {
        throw new ParameterException(command.commandLine(), unknown(name, command));
      }
    }
    return false;
  }

  private static String unknown(String flag, CommandSpec command) {
    return "Unknown flag "
        + Table.cut(flag.substring(0, Math.min(flag.length(), 200)), 60)
        + command.optionsMap().keySet().stream()
            .filter(known -> known.startsWith("--") && isOneEditApart(flag, known))
            .findFirst()
            .map(known -> " (did you mean " + known + "?)")
            .orElse("");
  }

  /** An edit is an insertion, a deletion, a substitution or a swap of neighbours. */
  private static boolean isOneEditApart(String typed, String known) {
    int same = 0;
    while (same < Math.min(typed.length(), known.length())
        && typed.charAt(same) == known.charAt(same)) {
      same++;
    }
    String a = typed.substring(same);
    String b = known.substring(same);
    return after(a, 1).equals(b)
        || a.equals(after(b, 1))
        || after(a, 1).equals(after(b, 1))
        || (b.length() >= 2 && a.equals("" + b.charAt(1) + b.charAt(0) + after(b, 2)));
  }

  private static String after(String text, int count) {
    return text.substring(Math.min(count, text.length()));
  }
}
