package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.support.internal.http.PrivateServer;
import java.util.ArrayList;
import java.util.List;

/** How one {@link Generation}'s program is started. */
interface Launch {
  /** Returns the arguments of a private server, all but its address. */
  List<String> serve();

  /** Returns the arguments of an agent that speaks ACP. */
  List<String> agent();

  /** Returns the arguments that carry a session on in the database. */
  List<String> resume(String id);

  /** Returns the arguments that carry a session on through a server. */
  List<String> attach(String url, SessionRow row);

  record Version1() implements Launch {
    /** {@code --pure} loads no plugins. Version 2 rejects it before it opens the store. */
    @Override
    public List<String> serve() {
      return List.of("serve", "--pure");
    }

    /** Left to itself, its server would take the port of the user's own. */
    @Override
    public List<String> agent() {
      String port = Integer.toString(PrivateServer.freePort());
      return List.of("acp", "--hostname", PrivateServer.HOST, "--port", port);
    }

    @Override
    public List<String> resume(String id) {
      return List.of("--session", id);
    }

    @Override
    public List<String> attach(String url, SessionRow row) {
      List<String> arguments = new ArrayList<>(List.of("attach", url, "--session", row.ref().id()));
      row.cwd().ifPresent(folder -> arguments.add("--dir=" + folder));
      return arguments;
    }
  }

  /**
   * Without {@code --standalone} or {@code --server}, a client starts the background service. That
   * resumes every unfinished turn, and one that runs already may have another database, in which an
   * unknown id would be created.
   */
  record Version2() implements Launch {
    /** Plugins are loaded only for a prompt, and {@code serve} leaves the service alone. */
    @Override
    public List<String> serve() {
      return List.of("serve");
    }

    @Override
    public List<String> agent() {
      return List.of("acp");
    }

    @Override
    public List<String> resume(String id) {
      return List.of("--standalone", "--session", id);
    }

    @Override
    public List<String> attach(String url, SessionRow row) {
      return List.of("--server", url, "--session", row.ref().id());
    }
  }
}
