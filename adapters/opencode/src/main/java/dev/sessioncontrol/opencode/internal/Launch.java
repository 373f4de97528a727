package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.SessionRow;
import java.util.ArrayList;
import java.util.List;

/** How one {@link Generation}'s program is started. */
interface Launch {
  /** Returns the arguments of a private server, all but its address. */
  List<String> serve();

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
    public List<String> resume(String id) {
      return List.of("--standalone", "--session", id);
    }

    @Override
    public List<String> attach(String url, SessionRow row) {
      return List.of("--server", url, "--session", row.ref().id());
    }
  }
}
