package dev.sessioncontrol.netbeans;

import java.awt.BorderLayout;
import org.jspecify.annotations.Nullable;
import org.openide.windows.TopComponent;

/**
 * The window that holds the panel. It is not registered under an id, since the platform would hand
 * out that same window, with its closed control, after the module is disabled and enabled again.
 */
@TopComponent.Description(
    preferredID = "AgentSessions",
    persistenceType = TopComponent.PERSISTENCE_ONLY_OPENED)
public final class SessionsTopComponent extends TopComponent {
  static final String TITLE = "Agent Sessions";

  private static final long serialVersionUID = 1;

  /** The one window, which is kept while it is closed. Only the event thread uses this. */
  private static @Nullable SessionsTopComponent only;

  private boolean filled;

  /** NetBeans calls this when it starts, if the window was open when it last exited. */
  public SessionsTopComponent() {
    setName(TITLE);
    setLayout(new BorderLayout());
  }

  static void bringUp() {
    TopComponent window = only == null ? new SessionsTopComponent() : only;
    window.open();
    window.requestActive();
  }

  /** The platform may keep the module's classes, so the panel and its rows are let go of here. */
  static void discard() {
    if (only != null) {
      only.close();
      only.removeAll();
      only = null;
    }
  }

  @Override
  protected void componentOpened() {
    only = this;
  }

  /** No store is read until the window is first seen. */
  @Override
  protected void componentShowing() {
    if (!filled) {
      filled = true;
      Installer.whenStarted(
          plugin -> {
            add(plugin.createView());
            revalidate();
          });
    }
  }
}
