package dev.sessioncontrol.opencoderuns.internal;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * Stands in for the shell of {@link FakeOpenCode}: a JVM behind a batch file, as npm's shim is. It
 * knows only the few commands of these tests, and notes its input in the file {@code input}.
 */
final class ScriptOnWindows {
  private ScriptOnWindows() {}

  static void install(Path program, String version, String body) throws IOException {
    Path home = program.getParent();
    Files.write(home.resolve("script"), List.of(version, body));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java.exe");
    URL classes = ScriptOnWindows.class.getProtectionDomain().getCodeSource().getLocation();
    // The last line has no end, so that cmd.exe does not come back for more.
    Files.writeString(
        program,
        "@\"%s\" -Xint -XX:+UseSerialGC -XX:-UsePerfData -cp \"%s\" %s \"%s\" %%*"
            .formatted(
                java,
                Path.of(URI.create(classes.toString())),
                ScriptOnWindows.class.getName(),
                home));
  }

  public static void main(String[] words) throws IOException, InterruptedException {
    Path home = Path.of(words[0]);
    List<String> arguments = List.of(words).subList(1, words.length);
    List<String> script = Files.readAllLines(home.resolve("script"));
    if (arguments.get(0).equals("--version")) {
      System.out.print(script.get(0) + "\n");
      return;
    }
    Files.write(home.resolve("input"), System.in.readAllBytes());
    Files.write(
        home.resolve("arguments"), arguments, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    String body =
        script
            .get(1)
            .replace("$5", words.length > 5 ? words[5] : "")
            .replace(
                "$OPENCODE_SERVER_PASSWORD",
                String.valueOf(System.getenv("OPENCODE_SERVER_PASSWORD")));
    for (String command : body.split("; ", -1)) {
      String[] sides = command.split(" > ", -1);
      String output = run(home, sides[0]);
      if (sides.length == 1) {
        System.out.print(output);
        System.out.flush();
      } else {
        Files.writeString(home.resolve(sides[1]), output);
      }
    }
  }

  private static String run(Path home, String command) throws IOException, InterruptedException {
    String[] words = command.split(" ", 3);
    switch (words[0]) {
      case "echo" -> {
        return unquoted(command.substring("echo ".length())) + "\n";
      }
      case "printf" -> {
        return unquoted(words[2]);
      }
      case ":" -> {}
      case "mv" ->
          Files.move(
              home.resolve(words[1]), home.resolve(words[2]), StandardCopyOption.REPLACE_EXISTING);
      case "exec" -> Thread.sleep(100_000);
      case "exit" -> System.exit(Integer.parseInt(words[1]));
      default -> throw new IllegalArgumentException(command);
    }
    return "";
  }

  private static String unquoted(String text) {
    return text.replaceFirst("^(['\"])(.*)\\1$", "$2");
  }
}
