package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs the CLI jar as a user other than root, for whom Gemini CLI treats some settings differently.
 */
final class GeminiUser {
  private static final String NOBODY = "65534";
  private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private final Lab lab;
  private final Path jar;
  private final List<String> switchUser;

  /** Hands a test's whole folder to that user, with copies of the programs, which root may hide. */
  GeminiUser(RealGemini gemini, Path folder) throws Exception {
    lab = gemini.lab;
    jar = Files.copy(Path.of(System.getProperty("cli.jar")), folder.resolve("cli.jar"));
    if (!run(List.of(), "id", "-u").out().strip().equals("0")) {
      switchUser = List.of();
      return;
    }
    Path programs = folder.resolve("programs");
    run(List.of(), "cp", "-RP", gemini.installation.toString(), programs.toString()).succeeded();
    lab.putFirstOnPath(programs.resolve("node_modules/.bin"));
    List<String> nobody =
        List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups");
    if (run(nobody, "sh", "-c", "node --version && \"$0\" -version", JAVA.toString()).exitCode()
        == 0) {
      run(List.of(), "chown", "-hR", NOBODY + ":" + NOBODY, folder.toString()).succeeded();
      switchUser = nobody;
    } else {
      // The root of a user namespace has no other user to become, except in a further namespace.
      switchUser = List.of("unshare", "--map-user=" + NOBODY, "--map-group=" + NOBODY);
    }
    assertThat(run(switchUser, "id", "-u").succeeded().out().strip()).isEqualTo(NOBODY);
  }

  JsonNode delete(String id) throws Exception {
    return run(
            switchUser,
            JAVA.toString(),
            "-Duser.home=" + lab.home,
            "-Djava.io.tmpdir=" + lab.environment.get("TMPDIR"),
            "-jar",
            jar.toString(),
            "--json",
            "delete",
            "gemini",
            id,
            "--yes")
        .json();
  }

  Lab.Run gemini(String... arguments) throws Exception {
    return run(Stream.concat(switchUser.stream(), Stream.of("gemini")).toList(), arguments);
  }

  private Lab.Run run(List<String> prefix, String... words) throws Exception {
    return lab.run(
        Path.of("/usr/bin/env"),
        Stream.concat(prefix.stream(), Stream.of(words)).toArray(String[]::new));
  }
}
