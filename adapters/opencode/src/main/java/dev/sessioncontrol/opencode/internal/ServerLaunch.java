package dev.sessioncontrol.opencode.internal;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencodeclient.internal.ServerLogin;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.PrivateServer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** An {@code opencode serve} of our own: on loopback, with a random password and no plugins. */
final class ServerLaunch implements PrivateServer.Launch {
  /** A server that was started before an upgrade goes on changing its own version's tables. */
  record Key(Path database, Generation generation) {}

  private static final Pattern ANNOUNCEMENT =
      Pattern.compile("listening on (http://127\\.0\\.0\\.1:\\d+)\\s");

  private final Credentials credentials =
      Credentials.basic(ServerLogin.USUAL_USER, PrivateServer.newSecret());
  private final HarnessContext context;
  private final Program program;
  private final Key key;

  ServerLaunch(HarnessContext context, Program program, Key key) {
    this.context = context;
    this.program = program;
    this.key = key;
  }

  @Override
  public String name() {
    return "`opencode serve`";
  }

  @Override
  public Command command() {
    Map<String, String> environment = OpenCodeProgram.environmentOn(store(), context);
    environment.put(ServerLogin.USER_VARIABLE, ServerLogin.USUAL_USER);
    environment.put(ServerLogin.PASSWORD_VARIABLE, credentials.secret());
    environment.put(ServerLogin.PASSWORD_VARIABLE_OF_VERSION_2, credentials.secret());
    // With this set, a request for a route that the server lacks is forwarded to the vendor.
    environment.remove("OPENCODE_DISABLE_EMBEDDED_WEB_UI");
    List<String> arguments = new ArrayList<>(key.generation().launch().serve());
    arguments.addAll(
        List.of(
            "--hostname",
            PrivateServer.HOST,
            "--port",
            Integer.toString(PrivateServer.freePort())));
    return new Command(program, arguments, environment, existingFolderAbove(store()));
  }

  @Override
  public Path store() {
    return key.database();
  }

  @Override
  public Optional<Endpoint> announcedIn(String stdout) {
    return ANNOUNCEMENT
        .matcher(stdout)
        .results()
        .findFirst()
        .map(found -> new Endpoint(URI.create(found.group(1)), credentials));
  }

  /** The errors of a configuration quote its text, so they are not repeated. */
  @Override
  public String lastWords(String stderr) {
    String words = stderr.replace(credentials.secret(), "***");
    return words.toLowerCase(Locale.ROOT).contains("config")
        ? "It could not load its configuration. Run `opencode` to see what is wrong there."
        : "It said: " + Text.excerpt(words);
  }

  /** Never a project's folder, whose own settings would apply. */
  private static Path existingFolderAbove(Path file) {
    Path parent = requireNonNullElse(file.getParent(), file);
    return Files.isDirectory(parent) || parent.equals(file) ? parent : existingFolderAbove(parent);
  }
}
