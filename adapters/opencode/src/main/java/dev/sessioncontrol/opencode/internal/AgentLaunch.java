package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.opencodeclient.internal.ServerLogin;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.http.PrivateServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The agent of a new conversation. Unlike a private server, it has the user's plugins and the
 * project's settings, which say what it may do.
 */
record AgentLaunch(Product product, HarnessContext context, OpenCodeProgram program) {
  Command command(SessionStore store, Path cwd, Deadline deadline) {
    if (!(store instanceof DatabaseStore database)) {
      throw refusal("works on a database, not through a baseUrl. Use new");
    }
    if (!context.privateServers()) {
      throw refusal("runs a server, and private servers are turned off");
    }
    program.forgetVersion();
    Launch launch = program.generationFor(database, deadline).launch();
    database.checkStartsNoTurn(cwd.toString());
    return new Command(program.locate(), launch.agent(), environmentOn(database.store()), cwd);
  }

  private Map<String, String> environmentOn(Path database) {
    Map<String, String> environment = new HashMap<>(context.environment());
    environment.put(product.variable("DB"), Folders.real(database).toString());
    if (product.has(Product.Habit.JOINS_A_DAEMON)) {
      environment.put(product.variable("NO_DAEMON"), "1");
    }
    // It also listens on a port, where any user of this machine could give it work.
    String secret = PrivateServer.newSecret();
    new ServerLogin(product).passwordVariables().forEach(name -> environment.put(name, secret));
    return environment;
  }

  private SessionControlException refusal(String why) {
    return SessionControlException.of(
        Reason.NO_DOOR, "`%s acp` %s.".formatted(product.word(), why));
  }
}
