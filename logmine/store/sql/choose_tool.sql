-- With no name, every call is chosen, each as a whole.
SET VARIABLE tool = {name: $name::VARCHAR, type: $type::VARCHAR};
