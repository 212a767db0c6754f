SELECT getvariable('tool').name;
