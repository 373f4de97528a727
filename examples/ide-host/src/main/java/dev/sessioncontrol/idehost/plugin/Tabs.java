package dev.sessioncontrol.idehost.plugin;

import java.awt.BorderLayout;
import java.awt.CardLayout;
import java.util.List;
import javax.swing.Action;
import javax.swing.BorderFactory;
import javax.swing.Box;
import javax.swing.ButtonGroup;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JPanel;
import javax.swing.JToggleButton;
import javax.swing.JToolBar;

/** Shows one page at a time, under a bar with the pages' names and that page's actions. */
final class Tabs {
  private final ButtonGroup group = new ButtonGroup();
  private final JToolBar names = toolBar();
  private final CardLayout shownActions = new CardLayout();
  private final JPanel actions = new JPanel(shownActions);
  private final CardLayout shownPage = new CardLayout();
  private final JPanel pages = new JPanel(shownPage);
  private final Runnable onTurned;

  Tabs(Runnable onTurned) {
    this.onTurned = onTurned;
  }

  /** The first page that is added is the one shown. */
  void add(String name, JComponent page, List<Action> its, Runnable onShown) {
    JToolBar bar = toolBar();
    bar.add(Box.createHorizontalGlue());
    its.forEach(action -> bar.add(new JButton(action)));
    actions.add(bar, name);
    pages.add(page, name);
    JToggleButton button = new JToggleButton(name, group.getButtonCount() == 0);
    button.addActionListener(
        event -> {
          onTurned.run();
          shownActions.show(actions, name);
          shownPage.show(pages, name);
          onShown.run();
        });
    group.add(button);
    names.add(button);
  }

  JComponent view() {
    JPanel bar = new JPanel(new BorderLayout());
    bar.setBorder(BorderFactory.createEmptyBorder(6, 12, 6, 8));
    bar.add(names, BorderLayout.WEST);
    bar.add(actions, BorderLayout.CENTER);
    JPanel view = new JPanel(new BorderLayout());
    view.add(bar, BorderLayout.NORTH);
    view.add(pages, BorderLayout.CENTER);
    return view;
  }

  private static JToolBar toolBar() {
    JToolBar bar = new JToolBar();
    bar.setFloatable(false);
    bar.setBorder(BorderFactory.createEmptyBorder());
    return bar;
  }
}
