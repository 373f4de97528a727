package dev.sessioncontrol.host.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.ProgramSearch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Holds the Windows rules against a model of the JDK's joining, cmd.exe and the C runtime. */
class WindowsPropertyTest {
  private static final String EXE = "C:\\tools\\hermes.exe";
  private static final String SHIM = "C:\\Program Files (x86)\\npm\\codex.cmd";

  @Provide
  Arbitrary<List<String>> arguments() {
    Arbitrary<String> piece =
        Arbitraries.of(
            "a", "é", " ", "\t", "\"", "\\", "\\\\", "&", "|", "<", ">", "^", "(", ")", ",", ";",
            "=", "%PATH%", "!x!", "\n", "& calc", "--", "*");
    return piece.list().ofMaxSize(4).map(pieces -> String.join("", pieces)).list().ofMaxSize(3);
  }

  @Property(seed = "1", tries = 3000)
  void aNativeProgramGetsItsArgumentsOrNothing(@ForAll("arguments") List<String> arguments) {
    if (arguments.stream().anyMatch(each -> each.contains("\"") && each.endsWith("\\"))) {
      assertRefused(EXE, arguments);
    } else {
      assertThat(split(join(WindowsArguments.quote(EXE, arguments)))).isEqualTo(arguments);
    }
  }

  @Property(seed = "2", tries = 3000)
  void aShimGetsItsArgumentsOrNothing(@ForAll("arguments") List<String> arguments) {
    String line;
    try {
      line = join(WindowsArguments.quote(SHIM, arguments));
    } catch (SessionControlException e) {
      assertThat(arguments).anyMatch(each -> each.matches("(?s).*([\"%!^\t\n].*|\\\\)"));
      return;
    }
    assertThat(line).as("what cmd.exe expands anywhere").doesNotContainPattern("[%!^\n]");
    assertThat(line.replaceAll("\"[^\"]*\"", ""))
        .as("what cmd.exe acts on outside quotes")
        .doesNotContainPattern("[\"&|<>(),;=]");
    assertThat(split(line)).isEqualTo(arguments);
  }

  @Example
  void titlesAreQuotedOrRefused() {
    assertThat(WindowsArguments.quote(SHIM, List.of("rename", "R&D", "")))
        .containsExactly("rename", "\"R&D\"", "\"\"");
    assertThat(WindowsArguments.quote(EXE, List.of("100% \"done\" & more")))
        .containsExactly("\"100% \\\"done\\\" & more\"");
    assertRefused(SHIM, List.of("100%"));
    assertRefused(SHIM, List.of("\" & calc & \""));
    assertRefused(SHIM, List.of("x".repeat(8000)));
    assertRefused("C:\\R&D\\codex.cmd", List.of());
    // Windows drops a trailing dot, and then finds a batch file.
    assertRefused("C:\\npm\\codex.CMD.", List.of("%PATH%"));
  }

  @Example
  void aChildGetsQuotedArgumentsAndOnePath() {
    Command command =
        new Command(
            new Program(Path.of("/npm/codex.cmd"), "codex"),
            List.of("a&b"),
            Map.of("Path", "C:\\nodejs"),
            Path.of("/"));

    ProcessBuilder builder = command.toProcessBuilder(true);

    assertThat(builder.command()).endsWith("\"a&b\"");
    assertThat(builder.environment())
        .containsOnlyKeys("Path", "NoDefaultCurrentDirectoryInExePath")
        .containsEntry("Path", "C:\\nodejs;" + Path.of("/npm"));
  }

  @Provide
  Arbitrary<String> pathLists() {
    return Arbitraries.of("", ".", "bin", "\\bin", "C:bin", "C:\\a", "\"D:\\b c\"", "\\\\host\\d")
        .list()
        .map(folders -> String.join(";", folders));
  }

  @Provide
  Arbitrary<String> extensionLists() {
    return Arbitraries.of("", " ", ".JS", ".VBS", ".ps1", ".EXE", ".cmd", " .BAT")
        .list()
        .ofMaxSize(4)
        .map(extensions -> String.join(";", extensions));
  }

  @Property(seed = "3", tries = 300)
  void onlyAbsolutePathsThatWindowsCanStartAreTried(
      @ForAll("pathLists") String path, @ForAll("extensionLists") String extensions) {
    ProgramSearch search =
        new ProgramSearch(true, Map.of("PATH", path + ";E:\\last", "PATHEXT", extensions));

    assertThat(search.candidates("codex"))
        .allMatch(each -> each.matches("([A-Z]:|\\\\)\\\\[^\"]*\\\\codex\\.(com|exe|bat|cmd)"))
        .anyMatch(each -> each.startsWith("E:\\last\\"));
  }

  private static void assertRefused(String program, List<String> arguments) {
    assertThatThrownBy(() -> WindowsArguments.quote(program, arguments))
        .isInstanceOfSatisfying(
            SessionControlException.class,
            error -> assertThat(error.reason()).isEqualTo(Reason.BAD_ARGUMENT));
  }

  /** Joins as the JDK does by default. */
  private static String join(List<String> arguments) {
    StringJoiner line = new StringJoiner(" ");
    for (String argument : arguments) {
      boolean asItIs = argument.matches("(?s)\".*\"|[^ \t]+");
      line.add(asItIs ? argument : '"' + argument.replaceFirst("(\\\\+)\\z", "$1$1") + '"');
    }
    return line.toString();
  }

  /** Splits as Microsoft's C runtime does. */
  private static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    StringBuilder word = null;
    boolean inQuotes = false;
    Matcher token = Pattern.compile("(?s)(\\\\*)\"|.").matcher(line + " ");
    while (token.find()) {
      if (!inQuotes && token.group().matches("[ \t]")) {
        Stream.ofNullable(word).map(String::valueOf).forEach(words::add);
        word = null;
        continue;
      }
      word = word == null ? new StringBuilder() : word;
      if (token.group(1) == null) {
        word.append(token.group());
      } else {
        int backslashes = token.group(1).length();
        word.append("\\".repeat(backslashes / 2)).append("\"".repeat(backslashes % 2));
        inQuotes ^= backslashes % 2 == 0;
      }
    }
    return words;
  }
}
