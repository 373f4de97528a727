package dev.sessioncontrol.qwen.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.host.internal.process.Capture;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.http.PrivateServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A {@code qwen serve} of our own, which is bound to one project. It can run code, and by itself
 * asks for no token, so ours always needs a random one.
 *
 * <p>Its settings are in a scratch home, and distrust the project. Otherwise it would start an
 * agent there, the project's scheduled prompts, and the user's chat channels.
 */
final class QwenServer implements WarmPool.Helper, PrivateServer.Launch {
  private static final Pattern ANNOUNCEMENT =
      Pattern.compile("listening on (http://127\\.0\\.0\\.1:\\d+)\\s");
  private static final String TRUST_FILE = "trustedFolders.json";

  private final Credentials token = Credentials.bearer(PrivateServer.newSecret());
  private final QwenHome home;
  private final Program qwen;
  private final Path workspace;
  private final ScratchHome scratch;
  private @Nullable PrivateServer server;

  private QwenServer(QwenHome home, Program qwen, Path workspace, ScratchHome scratch) {
    this.home = home;
    this.qwen = qwen;
    this.workspace = workspace;
    this.scratch = scratch;
  }

  /** Starts a server, and does not wait for it. */
  static QwenServer start(Change<QwenHome> change, Path workspace) {
    Program qwen = change.program().locate();
    try {
      QwenServer own = new QwenServer(change.home(), qwen, workspace, ScratchHome.create());
      try {
        own.scratch.write("settings.json", "{\"security\":{\"folderTrust\":{\"enabled\":true}}}");
        own.scratch.write(
            TRUST_FILE, Json.write(Json.object().put(workspace.toString(), "DO_NOT_TRUST")));
        own.server = new PrivateServer(change.program().processes(), own);
        return own;
      } catch (IOException | RuntimeException e) {
        own.scratch.close();
        throw e;
      }
    } catch (IOException e) {
      throw Checks.failure(
          Reason.DOOR_FAILED, "No temporary folder could be made: " + FileErrors.why(e) + ".", e);
    }
  }

  boolean serves(Path folder) {
    return workspace.equals(folder);
  }

  PrivateServer server() {
    return requireNonNull(server);
  }

  @Override
  public String name() {
    return "`qwen serve`";
  }

  @Override
  public Command command() {
    Map<String, String> variables = home.doorVariables();
    variables.put(QwenHome.HOME_VARIABLE, scratch.folder().toString());
    variables.put(
        "QWEN_CODE_TRUSTED_FOLDERS_PATH", scratch.folder().resolve(TRUST_FILE).toString());
    variables.put("QWEN_SERVER_TOKEN", token.secret());
    List<String> arguments =
        List.of(
            "serve",
            "--require-auth",
            "--no-web",
            "--hostname",
            PrivateServer.HOST,
            "--port",
            "0",
            "--workspace",
            workspace.toString());
    return new Command(qwen, arguments, variables, scratch.folder());
  }

  @Override
  public Path store() {
    return home.store();
  }

  @Override
  public Pattern announcement() {
    return ANNOUNCEMENT;
  }

  @Override
  public Credentials credentials(MatchResult announced) {
    return token;
  }

  @Override
  public String lastWords(String stderr) {
    return "It said: " + Capture.lastLine(stderr.replace(token.secret(), "***"));
  }

  @Override
  public boolean isUsable() {
    return server().isUsable();
  }

  @Override
  public void close() {
    server().close();
    scratch.close();
  }
}
