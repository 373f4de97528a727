package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a named conversation is. */
final class Target {
  @Option(
      names = "--profile",
      paramLabel = "PROFILE",
      description = "The profile that holds the conversation.")
  private @Nullable String profile;

  @Option(
      names = "--base-url",
      paramLabel = "URL",
      description = "The harness's running server. Name the harness too.")
  private @Nullable URI baseUrl;

  /** Opens a control, whose server is that of the harness in the first word. */
  SessionControl open(Cli cli, List<String> words) {
    if (baseUrl == null) {
      return cli.open();
    }
    if (words.isEmpty()) {
      throw Cli.invalid("--base-url needs a harness, to say whose server it is.");
    }
    return open(cli, Name.Place.harnessOf(words.get(0)));
  }

  SessionControl open(Cli cli, HarnessId ownerOfServer) {
    return cli.open(ownerOfServer, baseUrl);
  }

  /** Reads {@code [HARNESS] ID...}. With more words than there may be ids, the first is none. */
  Naming naming(SessionControl control, List<String> words, int mostIds) {
    return naming(control, words, mostIds, false);
  }

  Naming naming(SessionControl control, List<String> words, int mostIds, boolean needsHarness) {
    if (words.size() - 1 > mostIds) {
      throw Cli.invalid(
          "There are too many arguments: " + words.get(words.size() - 1) + " has no place.");
    }
    return Naming.of(
        control, words, profile, needsHarness || baseUrl != null || words.size() > mostIds);
  }

  /** Returns the one conversation that a command is to read. */
  SessionRef toRead(Cli cli, SessionControl control, List<String> words, Resolver.Among among) {
    Resolver resolver = new Resolver(cli, control, among, Resolver.Takes.STARTS);
    return naming(control, words, 1).resolve(resolver).get(0).ref();
  }
}
