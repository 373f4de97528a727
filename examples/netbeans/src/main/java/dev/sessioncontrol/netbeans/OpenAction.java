package dev.sessioncontrol.netbeans;

import java.awt.event.ActionEvent;
import java.awt.event.ActionListener;
import org.openide.awt.ActionID;
import org.openide.awt.ActionReference;
import org.openide.awt.ActionRegistration;

/** The item in the Window menu. */
@ActionID(category = "Window", id = "dev.sessioncontrol.netbeans.OpenAction")
@ActionRegistration(displayName = SessionsTopComponent.TITLE)
@ActionReference(path = "Menu/Window", position = 850)
public final class OpenAction implements ActionListener {
  @Override
  public void actionPerformed(ActionEvent event) {
    SessionsTopComponent.bringUp();
  }
}
