package dev.sessioncontrol.opencode.internal;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.opencodeclient.internal.ServerLogin;
import dev.sessioncontrol.support.internal.http.PrivateServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A server of our own: on loopback, with a random password and no plugins. */
final class ServerLaunch implements PrivateServer.Launch {
  /** A server that was started before an upgrade goes on changing its own version's tables. */
  record Key(Path database, Generation generation) {}

  private static final Pattern ANNOUNCEMENT =
      Pattern.compile("listening on (http://127\\.0\\.0\\.1:\\d+)\\s");

  private final Product product;
  private final ServerLogin login;
  private final Credentials credentials;
  private final OpenCodeProgram program;
  private final Key key;

  ServerLaunch(OpenCodeProgram program, Key key) {
    this.product = key.generation().product();
    this.login = new ServerLogin(product);
    this.credentials = login.ofUsualUser(PrivateServer.newSecret());
    this.program = program;
    this.key = key;
  }

  @Override
  public String name() {
    return "`" + product.word() + " serve`";
  }

  @Override
  public Command command() {
    Map<String, String> environment = program.environmentOn(store());
    environment.put(login.userVariable(), product.word());
    login.passwordVariables().forEach(variable -> environment.put(variable, credentials.secret()));
    // With this set, a request for a route that the server lacks is forwarded to the vendor.
    environment.remove(product.variable("DISABLE_EMBEDDED_WEB_UI"));
    List<String> arguments = new ArrayList<>(key.generation().launch().serve());
    arguments.addAll(
        List.of(
            "--hostname",
            PrivateServer.HOST,
            "--port",
            Integer.toString(PrivateServer.freePort())));
    return new Command(program.locate(), arguments, environment, existingFolderAbove(store()));
  }

  @Override
  public Path store() {
    return key.database();
  }

  @Override
  public Pattern announcement() {
    return ANNOUNCEMENT;
  }

  @Override
  public Credentials credentials(MatchResult announced) {
    return credentials;
  }

  @Override
  public String lastWords(String stderr) {
    return PrivateServer.lastWords(stderr.replace(credentials.secret(), "***"), product.word());
  }

  /** Never a project's folder, whose own settings would apply. */
  private static Path existingFolderAbove(Path file) {
    Path parent = requireNonNullElse(file.getParent(), file);
    return Files.isDirectory(parent) || parent.equals(file) ? parent : existingFolderAbove(parent);
  }
}
