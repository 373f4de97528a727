@NullMarked
package dev.sessioncontrol.idehost.plugin;

import org.jspecify.annotations.NullMarked;
