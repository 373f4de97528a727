package dev.sessioncontrol.claudecode.internal;

import static java.util.stream.Collectors.toUnmodifiableSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.internal.ProgramSearch;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.process.Node;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the Agent SDK without running anything. Its licence does not let us ship it. */
final class SdkSearch {
  private static final String VARIABLE = "SESSION_CONTROL_CLAUDE_CODE_SDK";
  private static final int LARGEST_FILE = 16 * 1024 * 1024;

  private final HarnessContext context;
  private final FileMemo<Set<SessionVerb>> declared = new FileMemo<>();

  SdkSearch(HarnessContext context) {
    this.context = context;
  }

  /** Returns the SDK, or throws {@code NOT_INSTALLED}. A wrong setting is not passed over. */
  AgentSdk installed() {
    Optional<Path> configured = context.pathVariable(VARIABLE);
    Path folder =
        configured
            .map(Stream::of)
            .orElseGet(() -> Stream.concat(ownCopy().stream(), globalCopies()))
            .filter(candidate -> Files.isRegularFile(candidate.resolve(AgentSdk.MODULE)))
            .findFirst()
            .orElseThrow(() -> missing(configured));
    JsonNode manifest = StoreFiles.readJson(folder.resolve("package.json"), LARGEST_FILE);
    String version = Text.excerpt(manifest.path("version").asText("(of no version)"));
    return new AgentSdk(folder, version, verbs(folder), Node.locate(context));
  }

  /** Returns where the CLI's setup puts it. That comes first, so that a setup mends an old copy. */
  private Optional<Path> ownCopy() {
    return new UserFolders(context.environment())
        .ownData()
        .map(data -> data.resolve("claude-code-sdk/node_modules").resolve(AgentSdk.PACKAGE));
  }

  private Stream<Path> globalCopies() {
    Stream<Path> configured =
        Stream.of("npm_config_prefix", "NPM_CONFIG_PREFIX")
            .flatMap(variable -> context.pathVariable(variable).stream());
    Stream<Path> onPath =
        new ProgramSearch(context.environment()).folders().flatMap(SdkSearch::prefixOf);
    String modules = Platform.isWindows() ? "node_modules" : "lib/node_modules";
    return Stream.concat(configured, onPath)
        .map(prefix -> prefix.resolve(modules).resolve(AgentSdk.PACKAGE));
  }

  /** npm puts a prefix's programs in its bin folder or, on Windows, in the prefix itself. */
  private static Stream<Path> prefixOf(String programs) {
    try {
      Path folder = Path.of(programs);
      return Stream.ofNullable(Platform.isWindows() ? folder : folder.getParent());
    } catch (InvalidPathException e) {
      return Stream.empty();
    }
  }

  /** A copy that was stripped of its type declarations is given the benefit of the doubt. */
  private Set<SessionVerb> verbs(Path folder) {
    return declared
        .get(folder.resolve("sdk.d.ts"), SdkSearch::declaredIn)
        .orElseGet(() -> Set.of(SessionVerb.values()));
  }

  private static Set<SessionVerb> declaredIn(Path types) {
    String text = StoreFiles.readText(types, LARGEST_FILE).orElse("");
    return Stream.of(SessionVerb.values())
        .filter(verb -> text.contains("function " + AgentSdk.function(verb) + "("))
        .collect(toUnmodifiableSet());
  }

  private static SessionControlException missing(Optional<Path> configured) {
    return SessionControlException.of(
        Reason.NOT_INSTALLED,
        configured
            .map(
                folder ->
                    VARIABLE + " names " + folder + ", which holds no " + AgentSdk.MODULE + ".")
            .orElse(
                "This needs the Claude Agent SDK, which is not installed. Run "
                    + AgentSdk.SETUP
                    + " or `npm install -g "
                    + AgentSdk.PACKAGE
                    + "`, or set "
                    + VARIABLE
                    + " to its folder. Claude Code itself removes transcripts that are older than"
                    + " its cleanupPeriodDays."));
  }
}
